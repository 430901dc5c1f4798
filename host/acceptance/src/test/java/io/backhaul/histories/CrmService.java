package io.backhaul.histories;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** A CRM that had two of the model's records before, which must never be deleted. */
abstract class CrmService implements Service {
  record Contact(String id, String email, String key, String plan) {}

  enum Trouble {
    NONE,
    DOWN,
    DROPPED,
    REPLY_LOST
  }

  private final Random random;
  private final Set<String> seeded = new HashSet<>();
  private final List<String> requests = new ArrayList<>();
  private Set<String> mustStay = Set.of();
  private volatile Runnable step = () -> {};
  private volatile int faultPercent;
  private volatile boolean open;

  CrmService(long seed) {
    random = new Random(seed);
  }

  /** Returns the record's id. */
  abstract String seed(String email);

  abstract List<Contact> contacts();

  final void seedTwo() {
    seeded.addAll(List.of(seed("e1"), seed("e7")));
  }

  /** What befalls a request. */
  final Trouble admit(String request) {
    if (!open) {
      return Trouble.DROPPED;
    }
    Trouble trouble =
        random.nextInt(100) < faultPercent / 2
            ? Trouble.values()[1 + random.nextInt(3)]
            : Trouble.NONE;
    synchronized (requests) {
      requests.add(request + " " + trouble);
    }
    step.run();
    return trouble;
  }

  @Override
  public final boolean matched() {
    return true;
  }

  @Override
  public final void open(int epoch, int percent, boolean rejects, Set<String> live, Runnable each) {
    mustStay = new HashSet<>(live);
    mustStay.retainAll(contacts().stream().map(Contact::email).toList());
    faultPercent = percent;
    step = each;
    open = true;
  }

  @Override
  public final void shut() {
    open = false;
  }

  @Override
  public final List<String> takeRequests() {
    synchronized (requests) {
      List<String> taken = new ArrayList<>(requests);
      requests.clear();
      taken.add("leaves " + contacts());
      return taken;
    }
  }

  @Override
  public final List<String> violations() {
    Set<String> lost = new HashSet<>(seeded);
    lost.addAll(mustStay);
    contacts().forEach(it -> lost.removeAll(List.of(it.id(), it.email())));
    return lost.stream().map(it -> "Lost the record " + it).toList();
  }

  @Override
  public final Map<String, String> records(Set<String> live) {
    Map<String, String> records = new HashMap<>();
    contacts().stream()
        .filter(it -> live.contains(it.email()) || !seeded.contains(it.id()))
        .forEach(
            it ->
                records.merge(
                    it.email(), it.key() + " " + it.email() + " " + it.plan(), String::concat));
    return records;
  }

  /** A record that a changed match value could not take along goes in the run after. */
  @Override
  public final int runsToSettle() {
    return 2;
  }
}
