package io.backhaul.plugins.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.nio.charset.Charset;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Inserts rows through COPY's text format. */
final class TextLoader {
  private static final int CHUNK_CHARACTERS = 1 << 16;

  private final PGConnection connection;
  private final Charset database;
  private final StringBuilder chunk = new StringBuilder();

  TextLoader(PGConnection connection) {
    this.connection = connection;
    String name =
        String.valueOf(connection.getParameterStatus("server_encoding"))
            .replaceFirst("^WIN", "CP")
            .replaceFirst("^ISO_8859_", "ISO-8859-")
            .replaceFirst("^KOI8", "KOI8-");
    // Java and PostgreSQL agree on what the single-byte encodings hold, but not on the others.
    this.database =
        Charset.isSupported(name) && Charset.forName(name).newEncoder().maxBytesPerChar() == 1
            ? Charset.forName(name)
            : UTF_8;
  }

  void load(String table, List<String> columns, List<Object[]> rows) throws SQLException {
    String names = columns.stream().map(Names::sql).collect(joining(", "));
    CopyIn copy = connection.getCopyAPI().copyIn("copy " + table + " (" + names + ") from stdin");
    for (Object[] row : rows) {
      for (int column = 0; column < row.length; column++) {
        if (row[column] instanceof String text) {
          escape(text);
        } else {
          chunk.append(row[column] == null ? "\\N" : row[column]);
        }
        chunk.append(column == row.length - 1 ? '\n' : '\t');
      }
      if (chunk.length() >= CHUNK_CHARACTERS) {
        flush(copy);
      }
    }
    flush(copy);
    copy.endCopy();
  }

  private void escape(String text) {
    for (int index = 0; index < text.length(); index++) {
      char next = text.charAt(index);
      switch (next) {
        case '\\' -> chunk.append("\\\\");
        case '\n' -> chunk.append("\\n");
        case '\r' -> chunk.append("\\r");
        case '\t' -> chunk.append("\\t");
        default -> chunk.append(next);
      }
    }
  }

  private void flush(CopyIn copy) throws SQLException {
    String text = chunk.toString();
    if (!database.equals(UTF_8)) {
      // A destination's error may hold characters that the database lacks. They become ?.
      text = new String(text.getBytes(database), database);
    }
    byte[] bytes = text.getBytes(UTF_8);
    copy.writeToCopy(bytes, 0, bytes.length);
    chunk.setLength(0);
  }
}
