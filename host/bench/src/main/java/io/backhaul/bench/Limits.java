package io.backhaul.bench;

/** Very many rows and very large rows, which must finish in the small heap. Each is timed once. */
final class Limits implements Scenario {
  @Override
  public void run(Lab lab) throws Exception {
    long narrow = 10L * lab.rows();
    sync(
        lab,
        "%,d narrow rows".formatted(narrow),
        "select n as id, concat('user', n, '@example.org') as email from generate_series(1, %d) n"
            .formatted(narrow));

    // Each value is a different stretch of the same noise, which is far quicker than new noise.
    int wide = lab.rows() / 500;
    sync(
        lab,
        "%,d rows of 1 MB".formatted(wide),
        """
        with noise as materialized (
          select string_agg(sha256(int4send(n)), '') as bytes from generate_series(1, 50000) n)
        select n as id,
          replace(encode(substr(bytes, 1 + n * 397 %% 800000, 786432), 'base64'), e'\\n', '') as text
        from noise, generate_series(1, %d) n"""
            .formatted(wide));
  }

  private static void sync(Lab lab, String work, String select) throws Exception {
    lab.warehouse()
        .execute(
            "create table extreme as " + select,
            "alter table extreme add primary key (id)",
            "vacuum (freeze, analyze) extreme");
    Tally all = lab.warehouse().tally("extreme");
    Line line = lab.report().add(work);
    for (boolean served : new boolean[] {true, false}) {
      lab.connect("table: extreme\n" + Lab.MIRROR);
      lab.timeOnce(line, served, all);
    }
    lab.warehouse().execute("drop table extreme");
  }
}
