--liquibase formatted sql

-- The tables that all connections share in a source's state schema. docs/architecture.md says how
-- they work together. Changesets without "dbms" also run on the scratch database of the build.

--changeset backhaul:1-state
create table sync_state (
  connection_id text not null primary key,
  -- The run that may write. Every transaction checks it, so a replaced run can commit nothing.
  fence         text not null,
  -- The run that holds the connection's state. Null before the first diff and after a reset.
  last_run      integer,
  -- What the destination's plugin asked to remember, as JSON.
  memory        text
);

create table sync_run (
  run_no          integer     not null primary key,
  connection_id   text        not null,
  sync_run_id     text        not null unique,
  -- Names the connection's own tables, which a reset replaces.
  state_id        text        not null,
  started_at      timestamptz not null,
  finished_at     timestamptz,
  -- The state as this run left it, and the counts of its diff, as JSON.
  state           text        not null,
  diff            text        not null,
  -- Operations before this id succeeded, unless sync_outcome says otherwise. Later ones are unsent.
  paid_before     bigint      not null,
  -- How many entries of the run's journal are in sync_outcome.
  folded          integer     not null,
  -- A worker died during this run, so any unsent operation may have reached the destination.
  uncertain       boolean     not null,
  -- What retention still shows.
  in_log          boolean     not null,
  in_failures     boolean     not null,
  has_snapshot    boolean     not null,
  has_values      boolean     not null,
  has_operations  boolean     not null
);
create index sync_run_by_connection on sync_run (connection_id, run_no);

-- What each run set out to do. An id is run_no * 2^32 plus the operation's place in the run.
create table sync_operation (
  id          bigint   not null primary key,
  operation   smallint not null,
  -- What was known of the record before: 0 absent, 1 maybe there, 2 there.
  presence    smallint not null,
  primary_key text,
  -- The match value, where the destination knows records by one.
  identity    text,
  -- The row version to send, when this operation did not write it.
  version     bigint,
  -- Set for an operation that is not to be sent: 'skipped', 'held' or 'invalid'.
  verdict     text,
  -- 1 if earlier runs failed to deliver it, 2 if the destination rejected this very row.
  trouble     smallint
);

-- Only the outcomes that paid_before does not imply.
create table sync_outcome (
  id           bigint      not null primary key,
  operation    smallint,
  primary_key  text,
  outcome      text        not null,
  -- An attempt may have been applied.
  landed       boolean     not null,
  -- The answer was about this row, not about its batch or the destination's health.
  judged       boolean     not null,
  error_code   text,
  error_origin text,
  error_reason text,
  failed_at    timestamptz
);

--changeset backhaul:2-log dbms:postgresql
alter table sync_run alter run_no add generated always as identity;
alter table sync_operation alter primary_key type text collate "C", alter identity type text collate "C";
alter table sync_outcome alter primary_key type text collate "C";

-- An operation that wrote a version is found through that version instead.
create index sync_operation_by_key on sync_operation (primary_key) where version is not null;
create index sync_outcome_by_key on sync_outcome (primary_key);

create view sync_log as
select r.connection_id,
       r.sync_run_id,
       o.primary_key collate "default" as primary_key,
       case o.operation when 0 then 'insert' when 1 then 'update' else 'delete' end as operation,
       case when s.outcome in ('succeeded', 'skipped') then 'succeeded' else 'failed' end as status,
       case when o.verdict = 'held' then 'This delete waits for approval.'
            else x.error_reason end as error_reason,
       r.started_at as sync_started_at,
       r.finished_at as sync_finished_at,
       s.outcome,
       x.error_code
from sync_run r
join sync_operation o
  on o.id >= r.run_no::bigint << 32 and o.id < (r.run_no + 1)::bigint << 32
 and (o.id >> 32)::integer = r.run_no
left join sync_outcome x on x.id = o.id
cross join lateral (
  select case when x.outcome is not null then x.outcome
              when o.verdict = 'skipped' then 'skipped'
              when o.verdict is null and o.id < r.paid_before then 'succeeded'
              else 'unsent' end as outcome) s
where r.in_log and (r.finished_at is not null or s.outcome <> 'unsent');
