create table leads as
select 'lead-' || id as id, 'lead.' || email as email, name, company
from customers
where id between 1 and 400;
