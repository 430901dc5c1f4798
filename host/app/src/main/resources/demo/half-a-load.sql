-- A load that stopped early looks just like rows that were deleted.
delete from leads where id > 'lead-3';
