package io.backhaul.demo;

import io.backhaul.spi.Json;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import jakarta.json.JsonObject;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/** A contacts API on loopback, which keeps what it is sent and has rules of its own. */
final class SampleCrm implements AutoCloseable {
  private static final Pattern EMAIL = Pattern.compile("[^@\\s]+@[^@\\s.]+\\.[^@\\s]+");
  private static final Set<String> ERASED = Set.of("noor.rahman@ember-studio.example");

  final String token = UUID.randomUUID().toString();

  private final Map<String, JsonObject> contacts = new HashMap<>();
  private final Map<String, String> idsByEmail = new HashMap<>();
  private final Javalin server;

  SampleCrm() {
    store("sales-88", Json.object().add("email", "purchasing@alder-labs.example").build());
    server =
        Loopback.serve(
            routes -> {
              routes.before(this::authenticate);
              routes.get("/contacts/{id}", this::get);
              routes.put("/contacts/{id}", this::put);
              routes.delete("/contacts/{id}", this::delete);
            });
  }

  String url() {
    return Loopback.url(server);
  }

  @Override
  public void close() {
    server.stop();
  }

  private void authenticate(Context http) {
    if (!("Bearer " + token).equals(http.header("Authorization"))) {
      throw new HttpResponseException(401, "A valid bearer token is required");
    }
  }

  private synchronized void get(Context http) {
    JsonObject contact = contacts.get(http.pathParam("id"));
    if (contact == null) {
      throw new HttpResponseException(404, "No such contact");
    }
    http.contentType("application/json").result(Json.write(contact) + "\n");
  }

  private synchronized void put(Context http) {
    String id = http.pathParam("id");
    JsonObject contact = Json.parse(http.bodyAsBytes()).asJsonObject();
    String email = contact.getString("email", "");
    if (!EMAIL.matcher(email).matches()) {
      throw new HttpResponseException(422, "'%s' is not an email address".formatted(email));
    } else if (ERASED.contains(email)) {
      throw new HttpResponseException(403, "This person asked to be erased and cannot be added");
    } else if (!idsByEmail.getOrDefault(email, id).equals(id)) {
      throw new HttpResponseException(
          409, "Contact %s already has this email address".formatted(idsByEmail.get(email)));
    }
    store(id, contact);
    http.status(204);
  }

  private synchronized void delete(Context http) {
    remove(http.pathParam("id"));
    http.status(204);
  }

  private void store(String id, JsonObject contact) {
    remove(id);
    contacts.put(id, contact);
    idsByEmail.put(contact.getString("email"), id);
  }

  private void remove(String id) {
    JsonObject previous = contacts.remove(id);
    if (previous != null) {
      idsByEmail.remove(previous.getString("email"));
    }
  }
}
