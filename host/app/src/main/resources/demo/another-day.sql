-- Each time, other customers add a seat, and a few addresses are mistyped.
create sequence if not exists day;
select nextval('day');

update customers set seats = seats + 1
where id between 1000 and 1000 + (array[140, 60, 310, 90, 220, 180])[currval('day')];

update customers set email = replace(email, '@', '@@')
where id between 1001 and 1000 + (array[0, 0, 14, 14, 14, 23])[currval('day')];

update customers set email = 'purchasing@alder-labs.example' where currval('day') > 4 and id between 1101 and 1106;
