package dev.retcon.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.atomic.AtomicInteger;

/** Ports below the range that the system hands out by itself, so that none is taken while its owner is down. */
public final class FreePort {
    private static final int LAST = 32_000;
    private static final AtomicInteger NEXT =
            new AtomicInteger(20_000 + (int) (ProcessHandle.current().pid() % 1_000) * 10);

    private FreePort() {}

    public static int next() {
        while (true) {
            try (ServerSocket socket = new ServerSocket(NEXT.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (IOException taken) {
                if (NEXT.get() > LAST) {
                    throw new IllegalStateException("No port is free on the loopback address", taken);
                }
            }
        }
    }
}
