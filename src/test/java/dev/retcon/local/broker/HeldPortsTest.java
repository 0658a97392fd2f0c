package dev.retcon.local.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.ServerSocketChannel;
import org.junit.jupiter.api.Test;

class HeldPortsTest {
    private static final InetAddress HOST = InetAddress.getLoopbackAddress();

    @Test
    void nobodyButTheBrokerCanTakeAChosenPort() throws IOException {
        ServerSocketChannel taken;
        try (HeldPorts held = new HeldPorts()) {
            int port = held.hold(0);
            assertThatThrownBy(() -> new ServerSocket(port, 1, HOST).close()).isInstanceOf(BindException.class);
            taken = held.openServerSocket("CLIENT", new InetSocketAddress(HOST, port), 1, 1024);
            assertThat(taken.socket().getLocalPort()).isEqualTo(port);
        }
        try (taken) {
            assertThat(taken.isOpen()).isTrue();
        }
    }
}
