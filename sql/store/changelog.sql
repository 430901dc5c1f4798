--liquibase formatted sql

-- The store: definitions and run history. Times are milliseconds since 1970, in UTC.

--changeset backhaul:0-types dbms:postgresql
-- So that every other statement suits both SQLite and PostgreSQL.
create domain blob as bytea;

--changeset backhaul:1-definitions
create table definition (
  kind       text   not null,
  id         text   not null,
  -- The definition as JSON, encrypted whole with the secret key.
  document   text   not null,
  updated_at bigint not null,
  primary key (kind, id)
);

--changeset backhaul:2-runs
create table run (
  id               text    not null primary key,
  connection_id    text    not null,
  -- The source that the run reads, which decides who may see its data.
  source_id        text    not null,
  status           text    not null,
  trigger_kind     text    not null,
  triggered_by     text    not null,
  -- 'normal', 'full' or 'baseline'.
  scope            text    not null,
  -- The run whose held deletes this one releases.
  approves         text,
  -- The process that has claimed the run, and when it last said so.
  owner            text,
  seen_at          bigint,
  cancel_requested boolean not null,
  queued_at        bigint  not null,
  started_at       bigint,
  finished_at      bigint,
  error            text,
  operations       bigint  not null,
  succeeded        bigint  not null,
  -- Counts, phases and notes, as JSON.
  progress         text    not null,
  -- Failed rows by code, origin and cause, as JSON, and whether the causes have yet to expire.
  errors           text,
  has_details      boolean not null default false
);
create index run_with_details on run (connection_id, has_details, finished_at);
create index run_by_connection on run (connection_id, id);
create index run_unfinished on run (id) where finished_at is null;

create table run_request (
  connection_id   text not null,
  idempotency_key text not null,
  run_id          text not null,
  primary key (connection_id, idempotency_key)
);

-- Outcomes of a run in progress, a group to an entry, until the warehouse has them all.
create table run_journal (
  run_id   text    not null,
  position integer not null,
  entry    text    not null,
  primary key (run_id, position)
);

-- Captured requests and answers, many to a block, for the rows in a range of positions.
create table exchange_block (
  id             integer not null primary key,
  run_id         text    not null,
  failed         boolean not null,
  first_position integer not null,
  last_position  integer not null,
  kept_at        bigint  not null,
  bytes          integer not null,
  lines          blob    not null
);
create index exchange_by_run on exchange_block (run_id, first_position, last_position);
create index exchange_by_age on exchange_block (kept_at, failed, bytes);

-- When a destination's rate limit next allows a request, in microseconds, for every process.
create table destination_pace (
  destination_id text   not null primary key,
  next_at        bigint not null
);

-- The processes that are sending to a destination, each with its part of the concurrency.
create table destination_share (
  destination_id text    not null,
  holder         text    not null,
  slots          integer not null,
  -- The end of a wait that the destination asked this process for.
  paused_until   bigint  not null,
  seen_at        bigint  not null,
  primary key (destination_id, holder)
);

--changeset backhaul:3-access
create table account (
  -- 'user' or 'token'.
  sort       text   not null,
  name       text   not null,
  -- The hash of the password or the token.
  secret     text   not null unique,
  -- The role, sources and connections, as JSON.
  rights     text   not null,
  created_at bigint not null,
  primary key (sort, name)
);

create table sign_in (
  -- The hash of the session's cookie.
  cookie         text   not null primary key,
  actor          text   not null,
  -- The session lasts only while an account has this secret. Null for an admin with no account.
  account_secret text,
  expires_at     bigint not null
);

create table audit (
  id     bigint not null primary key,
  at     bigint not null,
  actor  text   not null,
  action text   not null,
  target text   not null,
  detail text   not null
);
create index audit_by_age on audit (at);

--changeset backhaul:4-schedules
-- db-scheduler's table, with a row for each scheduled connection. The last three columns are ours.
create table scheduled_tasks (
  task_name            text    not null,
  task_instance        text    not null,
  task_data            blob,
  execution_time       bigint  not null,
  picked               boolean not null,
  picked_by            text,
  last_success         bigint,
  last_failure         bigint,
  consecutive_failures integer,
  last_heartbeat       bigint,
  version              bigint  not null,
  -- When the schedule was saved.
  since                bigint  not null,
  -- The connection that this one runs after, and the last of its runs that passed.
  follows              text,
  cause                text,
  primary key (task_name, task_instance)
);
create index task_by_time on scheduled_tasks (execution_time);

--changeset backhaul:5-hosts
-- In PostgreSQL, one row that tells whether a host has the store's key.
create table secret_key (
  fingerprint text not null primary key
);

--changeset backhaul:5-order dbms:postgresql
-- Lists and run ids go by the order of bytes, whatever the database's language.
alter table definition alter id type text collate "C";
alter table run alter id type text collate "C";
alter table account alter name type text collate "C";

--changeset backhaul:7-monitoring
-- The sums of a connection's ended runs, so that metrics need not read them all.
create table run_total (
  connection_id text   not null,
  status        text   not null,
  -- Runs, time and rows, as JSON.
  total         text   not null,
  primary key (connection_id, status)
);

-- The trouble that an alert last reported of a connection, until it has recovered.
create table alert_state (
  alert_id      text not null,
  connection_id text not null,
  event         text not null,
  primary key (alert_id, connection_id)
);

-- Messages that an alert's receiver has yet to accept.
create table alert_notice (
  alert_id text    not null,
  run_id   text    not null,
  event    text    not null,
  attempts integer not null,
  -- No process tries it before then.
  next_at  bigint  not null,
  primary key (alert_id, run_id)
);

--changeset backhaul:8-withdrawals
-- Whether a trigger with no idempotency key, which nobody can withdraw, has asked for the run.
alter table run add column pinned boolean not null default true;
alter table run_request add column withdrawn boolean not null default false;

--changeset backhaul:9-plugins
create table plugin_disabled (
  id text not null primary key
);

-- The plugin that last gave each type, so that a definition can name the one that it lacks.
create table plugin_type (
  kind      text not null,
  name      text not null,
  plugin_id text not null,
  primary key (kind, name)
);
