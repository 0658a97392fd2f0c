package dev.retcon.local.broker;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.network.SocketServerConfigs;
import org.apache.kafka.server.ServerSocketFactory;

/**
 * Ports that stay open from when they are chosen until the broker takes them over. A broker needs seconds to start, and
 * in that time the system would give a port that was only found to be free to any other program.
 */
final class HeldPorts implements ServerSocketFactory, AutoCloseable {
    private final Map<Integer, ServerSocketChannel> held = new ConcurrentHashMap<>();

    /** Opens this port on the loopback address, or any free one for 0, and returns its number. */
    int hold(int wanted) {
        try {
            ServerSocketChannel channel = INSTANCE.openServerSocket(
                    "",
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), wanted),
                    SocketServerConfigs.SOCKET_LISTEN_BACKLOG_SIZE_DEFAULT,
                    SocketServerConfigs.SOCKET_RECEIVE_BUFFER_BYTES_DEFAULT);
            int port = channel.socket().getLocalPort();
            held.put(port, channel);
            return port;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot open a port for the embedded broker", e);
        }
    }

    @Override
    public ServerSocketChannel openServerSocket(
            String listener, InetSocketAddress address, int backlog, int bufferBytes) throws IOException {
        ServerSocketChannel channel = held.remove(address.getPort());
        return channel != null ? channel : INSTANCE.openServerSocket(listener, address, backlog, bufferBytes);
    }

    /** Closes the ports that the broker has not taken. */
    @Override
    public void close() {
        held.values().forEach(channel -> Utils.closeQuietly(channel, "an unused port"));
    }
}
