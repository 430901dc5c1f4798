delete from trials where id in (12, 13);
