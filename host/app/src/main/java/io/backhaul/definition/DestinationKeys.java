package io.backhaul.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Durations;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.DestinationType;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The keys that the host gives every destination. */
final class DestinationKeys {
  static final List<Setting> SETTINGS =
      List.of(
          Setting.integer(
                  "concurrency",
                  1,
                  1024,
                  "Requests in flight, over all its connections. Some types have a higher default.")
              .orElse(DestinationType.USUAL_CONCURRENCY),
          Setting.text("rate_limit", "The most requests in a period, over all its connections."),
          Setting.duration("timeout", "How long to wait for an answer.").orElse("30s"),
          Setting.integer("max_attempts", 1, 100, "Attempts at a request within one run.")
              .orElse(5),
          Setting.duration("backoff", "The wait before a second attempt.").orElse("500ms"),
          Setting.duration("max_wait", "The longest Retry-After that a run sits out.").orElse("5m"),
          Setting.text("ca_certificate", "PEM text of further certificate authorities to trust."));

  private static final Pattern RATE = Pattern.compile("([1-9][0-9]{0,8}) */ *([0-9]*+)(.+)");

  private DestinationKeys() {}

  static DestinationDefinition.Limits limits(Form form, Optional<DestinationType> type) {
    Settings settings = form.settings();
    Optional<Duration> interval =
        settings.optionalText("rate_limit").flatMap(DestinationKeys::requestInterval);
    if (settings.has("rate_limit") && interval.isEmpty()) {
      form.at("rate_limit").report("Expected a rate such as 100/s, 600/m, 100/10s or 5000/h.");
    }
    if (settings.duration("timeout").isZero()) {
      form.at("timeout").report("Expected a duration above zero.");
    }
    return new DestinationDefinition.Limits(
        type.filter(unused -> !settings.has("concurrency"))
            .map(DestinationType::concurrency)
            .orElseGet(() -> settings.integer("concurrency")),
        interval,
        settings.duration("timeout"),
        settings.integer("max_attempts"),
        settings.duration("backoff"),
        settings.duration("max_wait"));
  }

  static Optional<String> caCertificate(Form form) {
    Optional<String> pem = form.settings().optionalText("ca_certificate");
    if (pem.filter(text -> text.contains("PRIVATE KEY")).isPresent()) {
      form.at("ca_certificate").report("This holds a private key. Give only the certificates.");
    } else if (pem.filter(text -> !holdsCertificates(text)).isPresent()) {
      form.at("ca_certificate")
          .report("Expected the lines of a PEM file, from -----BEGIN CERTIFICATE----- to the end.");
    }
    return pem;
  }

  /** Rounded up, so that the rate is never exceeded. */
  static Optional<Duration> requestInterval(String rate) {
    Matcher match = RATE.matcher(rate.strip());
    if (!match.matches()) {
      return Optional.empty();
    }
    long requests = Long.parseLong(match.group(1));
    return Durations.parse((match.group(2).isEmpty() ? "1" : match.group(2)) + match.group(3))
        .filter(period -> !period.isZero())
        .map(period -> period.plusNanos(requests - 1).dividedBy(requests));
  }

  private static boolean holdsCertificates(String pem) {
    try {
      return !CertificateFactory.getInstance("X.509")
          .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))
          .isEmpty();
    } catch (CertificateException e) {
      return false;
    }
  }
}
