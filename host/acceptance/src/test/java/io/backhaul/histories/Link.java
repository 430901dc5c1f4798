package io.backhaul.histories;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The network between Backhaul and PostgreSQL, which can be cut between any two messages. */
final class Link implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private volatile Runnable beforeMessage = () -> {};
  private boolean down;

  Link(int target) throws IOException {
    threads.execute(() -> accept(target));
  }

  int port() {
    return listener.getLocalPort();
  }

  /** Runs before each message is passed on, in either direction. */
  void watch(Runnable watcher) {
    beforeMessage = watcher;
  }

  /** Drops every connection, and new ones too if it is to stay down. */
  synchronized void cut(boolean stayDown) {
    down = stayDown;
    sockets.forEach(this::drop);
  }

  synchronized void mend() {
    down = false;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut(true);
    threads.shutdown();
  }

  private void accept(int target) {
    try {
      while (true) {
        join(listener.accept(), target);
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private synchronized void join(Socket client, int target) throws IOException {
    if (down) {
      client.close();
      return;
    }
    Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
    sockets.addAll(Set.of(client, server));
    threads.execute(() -> pump(client, server));
    threads.execute(() -> pump(server, client));
  }

  private void pump(Socket from, Socket to) {
    byte[] buffer = new byte[1 << 16];
    try {
      to.setTcpNoDelay(true);
      for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
        beforeMessage.run();
        to.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException dropped) {
      // The other direction is dropped with it.
    }
    drop(from);
    drop(to);
  }

  private void drop(Socket socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }
}
