package io.backhaul.api;

import io.javalin.http.Context;
import java.io.IOException;
import java.io.OutputStream;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;
import org.eclipse.jetty.ee10.servlet.ServletChannel;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A streamed file, which no client can take for whole unless it is. */
final class Download extends OutputStream {
  private static final Logger LOG = LoggerFactory.getLogger(Download.class);

  private final Call call;
  private final String fileName;
  private final String mediaType;
  private @Nullable OutputStream out;

  /** The name is made of ids, so it needs no quoting. */
  Download(Call call, String fileName, String mediaType) {
    this.call = call;
    this.fileName = fileName;
    this.mediaType = mediaType;
  }

  void send(Consumer<OutputStream> writer) {
    try {
      writer.accept(this);
      flush();
    } catch (IOException e) {
      abort(e);
    } catch (RuntimeException | Error e) {
      if (out == null) {
        throw e;
      }
      abort(e);
    }
  }

  @Override
  public void write(int value) throws IOException {
    opened().write(value);
  }

  @Override
  public void write(byte[] bytes, int from, int length) throws IOException {
    opened().write(bytes, from, length);
  }

  @Override
  public void flush() throws IOException {
    opened().flush();
  }

  private OutputStream opened() throws IOException {
    if (out == null) {
      call.begin();
      Context http = call.http();
      http.contentType(mediaType);
      http.header("Content-Disposition", "attachment; filename=\"" + fileName + "\"");
      if (http.protocol().equals("HTTP/1.1")) {
        // Otherwise a client that asks to close gets a body with nothing to mark its end.
        http.header("Transfer-Encoding", "chunked");
      }
      out = http.res().getOutputStream();
      out.flush();
    }
    return out;
  }

  /** Resets the connection, since to HTTP/1.0, which proxies speak, a close is a clean end. */
  private void abort(Throwable cause) {
    LOG.warn("The download of {} was aborted: {}", fileName, cause.getMessage());
    ServletChannel channel =
        ServletContextRequest.getServletContextRequest(call.http().req()).getServletChannel();
    try {
      ((SocketChannel) channel.getEndPoint().getTransport())
          .setOption(StandardSocketOptions.SO_LINGER, 0);
    } catch (IOException closed) {
      cause.addSuppressed(closed);
    }
    channel.getEndPoint().close(cause);
    channel.abort(cause);
  }
}
