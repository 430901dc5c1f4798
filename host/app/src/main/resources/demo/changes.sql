update customers set plan = 'team', mrr = seats * 24 where plan = 'starter' and id between 100 and 179;

insert into customers values
  (3001, 'wanjiru.kamau@tidewater-maps.example', 'Wanjiru Kamau', 'Tidewater Maps', 'team', 6, 144, now()),
  (3002, 'zoe.lindqvist@northfold.example', 'Zoë Lindqvist', 'Northfold', 'starter', 2, 19, now()),
  (3003, 'sean.obrien@quarry-audio.example', 'Seán O''Brien', 'Quarry Audio', 'free', 1, 0, now());

delete from customers where id in (40, 731, 1190, 1873, 2444);

update customers set email = replace(email, ' at ', '@') where id = 417;
