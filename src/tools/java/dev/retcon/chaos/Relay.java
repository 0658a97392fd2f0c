package dev.retcon.chaos;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.flink.util.IOUtils;

/** Forwards the connections of one port to another, both on 127.0.0.1. When it stops forwarding, neither end is told. */
final class Relay implements AutoCloseable {
    private static final InetAddress HOST = InetAddress.getLoopbackAddress();
    private static final int BUFFER_BYTES = 1 << 16;

    private final ServerSocket server;
    private final int target;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

    private CountDownLatch healed = new CountDownLatch(0);
    private int heldBack;

    Relay(int port, int target) {
        this.target = target;
        try {
            server = new ServerSocket(port, 0, HOST);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        threads.execute(this::accept);
    }

    synchronized void cut() {
        healed = new CountDownLatch(1);
        heldBack = 0;
    }

    /**
     * Returns how many pieces of data it has held back since the cut.
     *
     * @param resets whether they are lost along with all connections. Otherwise they arrive late
     */
    synchronized int heal(boolean resets) {
        if (resets) {
            sockets.forEach(IOUtils::closeQuietly);
        }
        healed.countDown();
        return heldBack;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(server);
        heal(true);
        threads.shutdown();
    }

    private void accept() {
        while (!server.isClosed()) {
            Socket client = null;
            try {
                client = server.accept();
                Socket broker = new Socket(HOST, target);
                forward(client, broker);
                forward(broker, client);
            } catch (IOException brokerIsDownOrRelayClosed) {
                IOUtils.closeQuietly(client);
            }
        }
    }

    private void forward(Socket from, Socket to) throws IOException {
        to.setTcpNoDelay(true);
        sockets.add(from);
        threads.execute(() -> {
            byte[] buffer = new byte[BUFFER_BYTES];
            try (from;
                    to) {
                for (int length = 0; length >= 0; ) {
                    to.getOutputStream().write(buffer, 0, length);
                    length = from.getInputStream().read(buffer);
                    gate().await();
                }
            } catch (IOException | InterruptedException oneEndHasGone) {
                // Both are closed by now, which tells the other.
            } finally {
                sockets.remove(from);
            }
        });
    }

    private synchronized CountDownLatch gate() {
        heldBack += (int) healed.getCount();
        return healed;
    }
}
