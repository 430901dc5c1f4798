create table trials as
select id, email, split_part(name, ' ', 1) as first_name, split_part(name, ' ', 2) as last_name,
  null::text as phone, seats * 4 as score
from customers
where id between 1 and 60;

-- HubSpot has this contact already, and keeps the phone number that the warehouse lacks.
update trials set email = 'ines.duarte@saltmarsh.example', first_name = 'Inês', last_name = 'Duarte' where id = 12;

-- HubSpot rejects this one.
update trials set email = replace(email, '@', '.') where id = 31;
