-- The tables of changelog.sql, for Snowflake, where DDL commits and keys are not enforced.
-- Each changeset is one statement that can be repeated, so the host applies them with no lock.

--changeset backhaul:1-collation
-- Under a default such as en-ci, the keys 'a' and 'A' would be one.
alter schema ${schema} set default_ddl_collation = '';

--changeset backhaul:2-state
create table if not exists ${schema}.sync_state (
  connection_id varchar not null,
  fence         varchar not null,
  last_run      integer,
  memory        varchar
);

--changeset backhaul:3-run
create table if not exists ${schema}.sync_run (
  run_no          integer autoincrement start 1 increment 1 order,
  connection_id   varchar      not null,
  sync_run_id     varchar      not null,
  state_id        varchar      not null,
  started_at      timestamp_tz not null,
  finished_at     timestamp_tz,
  state           varchar      not null,
  diff            varchar      not null,
  paid_before     bigint       not null,
  folded          integer      not null,
  uncertain       boolean      not null,
  in_log          boolean      not null,
  in_failures     boolean      not null,
  has_snapshot    boolean      not null,
  has_values      boolean      not null,
  has_operations  boolean      not null
);

--changeset backhaul:4-operation
create table if not exists ${schema}.sync_operation (
  id          bigint   not null,
  operation   smallint not null,
  presence    smallint not null,
  primary_key varchar,
  identity    varchar,
  version     bigint,
  verdict     varchar,
  trouble     smallint
);

--changeset backhaul:5-outcome
create table if not exists ${schema}.sync_outcome (
  id           bigint  not null,
  operation    smallint,
  primary_key  varchar,
  outcome      varchar not null,
  landed       boolean not null,
  judged       boolean not null,
  error_code   varchar,
  error_origin varchar,
  error_reason varchar,
  failed_at    timestamp_tz
);

--changeset backhaul:6-log
create view if not exists ${schema}.sync_log as
select connection_id, sync_run_id, primary_key, operation,
       case when outcome in ('succeeded', 'skipped') then 'succeeded' else 'failed' end as status,
       error_reason, sync_started_at, sync_finished_at, outcome, error_code
from (
  select r.connection_id,
         r.sync_run_id,
         o.primary_key,
         case o.operation when 0 then 'insert' when 1 then 'update' else 'delete' end as operation,
         case when o.verdict = 'held' then 'This delete waits for approval.'
              else x.error_reason end as error_reason,
         r.started_at as sync_started_at,
         r.finished_at as sync_finished_at,
         case when x.outcome is not null then x.outcome
              when o.verdict = 'skipped' then 'skipped'
              when o.verdict is null and o.id < r.paid_before then 'succeeded'
              else 'unsent' end as outcome,
         x.error_code
  from ${schema}.sync_run r
  join ${schema}.sync_operation o on bitshiftright(o.id, 32) = r.run_no
  left join ${schema}.sync_outcome x on x.id = o.id
  where r.in_log) logged
where sync_finished_at is not null or outcome <> 'unsent';
