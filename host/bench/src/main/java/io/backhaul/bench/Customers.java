package io.backhaul.bench;

import java.sql.SQLException;
import java.util.List;

/** Tables of customers: twelve columns of mixed types, about 300 bytes a row as JSON. */
final class Customers {
  static final String EDIT = "seats = seats + 1";

  /** The columns after {@code id}. */
  static final List<String> VALUES =
      List.of(
          "email first_name last_name company plan mrr seats active signed_up_at last_seen traits"
              .split(" "));

  private Customers() {}

  static void create(Warehouse warehouse, String table, int rows) throws SQLException {
    warehouse.execute(
        "drop table if exists " + table,
        """
        create table %s (
          id bigint primary key, email text, first_name text, last_name text, company text,
          plan text, mrr numeric(12, 2), seats integer, active boolean, signed_up_at timestamptz,
          last_seen date, traits jsonb)"""
            .formatted(table),
        "insert into "
            + table
            + """
             select n,
              concat('user', n, '@example.org'),
              split_part('Ines Tomas Yuki Kwame Mariam Oliver Priya Lena', ' ', n % 8 + 1),
              split_part('Andersen Okafor Tanaka Ferreira Haddad Novak Schmidt', ' ', n % 7 + 1),
              concat('Account ', n % 50000),
              split_part('free team business unlimited', ' ', n % 4 + 1),
              n::bigint * 6151 % 500000 * 0.01,
              n % 200 + 1,
              n % 5 > 0,
              to_timestamp(1640995200 + n::bigint * 89 % 94608000),
              make_date(2025, 1, 1) + n % 365,
              jsonb_build_object(
                'nps', n % 11,
                'region', split_part('west east asia', ' ', n % 3 + 1),
                'tags', to_jsonb(array[concat('g', n % 13)]))
            from generate_series(1,"""
            + rows
            + ") n",
        "vacuum (freeze, analyze) " + table);
  }

  /** Changes a different hundredth each round, spread over all the table's pages. */
  static Tally change(Warehouse warehouse, String table, int round, String assignments)
      throws SQLException {
    String which = " where id % 100 = " + round % 100;
    warehouse.execute(
        "update " + table + " set " + assignments + which, "vacuum (analyze) " + table);
    return warehouse.tally(table + which);
  }
}
