-- Like many warehouse tables, this one has no constraints.
create table customers (
  id bigint, email text, name text, company text, plan text, seats integer, mrr numeric(10, 2),
  signed_up_at timestamptz
);

insert into customers
select n,
  lower(format('%s.%s@%s-%s.example', given, family, brand, trade)),
  given || ' ' || family,
  brand || ' ' || trade,
  (array['free', 'starter', 'team', 'business'])[tier],
  seats,
  seats * (array[0, 9.50, 24, 49])[tier],
  timestamptz '2023-01-09 08:00Z' + n * interval '7 hours 11 minutes 13 seconds'
from generate_series(1, 3000) n,
  -- The lists' lengths share no factor, so no address repeats.
  lateral (select
    (array['Amara', 'Bjorn', 'Chloe', 'Diego', 'Elif', 'Farid', 'Greta', 'Hiro', 'Imani', 'Jonas',
      'Keira', 'Luca', 'Mei', 'Nadia', 'Omar', 'Priya', 'Rafael', 'Sofia', 'Tariq'])[1 + n % 19] as given,
    (array['Adeyemi', 'Berg', 'Costa', 'Dubois', 'Evans', 'Fischer', 'Garcia', 'Haddad', 'Ito',
      'Jensen', 'Kowalski', 'Lim', 'Moreau', 'Novak', 'Okafor', 'Patel', 'Rossi'])[1 + n * 5 % 17] as family,
    (array['Alder', 'Bluepeak', 'Copperline', 'Driftwood', 'Ember', 'Fernhill', 'Granite', 'Harbor',
      'Ironbark', 'Juniper', 'Kestrel', 'Lantern', 'Meadow'])[1 + n * 3 % 13] as brand,
    (array['Labs', 'Freight', 'Studio', 'Health', 'Foods', 'Energy', 'Books'])[1 + n % 7] as trade,
    (array[1, 1, 2, 1, 3, 2, 1, 4, 2, 3])[1 + n % 10] as tier,
    1 + n * 7 % 23 as seats) parts;

-- The API rejects these.
update customers set email = replace(email, '@', ' at ') where id = 417;
update customers set email = split_part(email, '.example', 1) where id = 1288;
update customers set email = 'purchasing@alder-labs.example' where id = 902;
update customers set email = 'noor.rahman@ember-studio.example', name = 'Noor Rahman' where id = 2051;

-- These are invalid: one has lost its key, and one was loaded twice.
update customers set id = null where id = 1500;
insert into customers select * from customers where id = 2600;
