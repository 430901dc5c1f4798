package io.backhaul.bench;

import static io.backhaul.bench.Step.ALL_CHANGED;
import static io.backhaul.bench.Step.FEW_CHANGED;
import static io.backhaul.bench.Step.FIRST;
import static io.backhaul.bench.Step.MANY_CHANGED;
import static io.backhaul.bench.Step.MANY_DELETED;
import static io.backhaul.bench.Step.PLAN;
import static io.backhaul.bench.Step.REJECTED;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Models and runs unlike the plain case, each against it, at a quarter of the size. */
final class Shapes implements Scenario {
  private static final String WIDE =
      IntStream.range(0, 198)
          .mapToObj(
              n ->
                  "%1$s as %1$s_%2$d"
                      .formatted(Customers.VALUES.get(n % Customers.VALUES.size()), n))
          .collect(joining(", ", "id, seats, ", ""));
  private static final String EVENTS =
      """
      id, seats, (select jsonb_agg(jsonb_build_object('at', n, 'page', md5(email || n)))
                  from generate_series(1, 1000) n) as events""";

  private static final List<Step> USUAL = List.of(FIRST, FEW_CHANGED);
  private static final Shape PLAIN =
      new Shape("Plain", "id", "*", 1, List.of(FIRST, FEW_CHANGED, MANY_CHANGED));
  private static final List<Shape> SHAPES =
      List.of(
          new Shape("Text key", "email", "*", 1, USUAL),
          new Shape("UUID key", "uuid", "*, md5(email)::uuid as uuid", 1, USUAL),
          new Shape("Composite key", "company, id", "*", 1, USUAL),
          new Shape("200 columns", "id", WIDE, 20, USUAL),
          new Shape("JSON values of 50 KB", "id", EVENTS, 175, USUAL),
          new Shape("Customers", "id", "*", 1, List.of(REJECTED)),
          new Shape("Customers", "id", "*", 1, List.of(ALL_CHANGED)),
          new Shape("Customers", "id", "*", 1, List.of(PLAN, MANY_DELETED)));

  @Override
  public void run(Lab lab) throws Exception {
    int customers = lab.rows() / 4;
    Map<Step, Line> plain = new EnumMap<>(Step.class);
    for (Step step : PLAIN.steps()) {
      plain.put(step, lab.report().add("Plain %,d, %s".formatted(customers, step.work)));
    }
    for (int round = 0; round < lab.repeat(); round++) {
      PLAIN.create(lab.warehouse(), customers);
      for (Map.Entry<Step, Line> step : plain.entrySet()) {
        step.getKey().time(lab, PLAIN, step.getValue());
      }
    }
    for (Shape shape : SHAPES) {
      shape.create(lab.warehouse(), customers);
      if (!List.of(FIRST, REJECTED).contains(shape.steps().get(0))) {
        lab.sync(shape.connect(lab));
      }
      for (Step step : shape.steps()) {
        Line line = new Line(shape.name() + ", " + step.work);
        step.time(lab, shape, line);
        lab.report().compare(line, requireNonNull(plain.get(step.plain())));
      }
    }
  }
}
