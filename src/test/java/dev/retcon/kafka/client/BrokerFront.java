package dev.retcon.kafka.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;
import org.apache.kafka.common.utils.Utils;

/** A second address of the shared broker, at which it can hang or give other answers. */
final class BrokerFront implements AutoCloseable {
    private static final String HOST = "127.0.0.1";

    private final int brokerPort = Utils.getPort(TestBroker.shared().address());
    private final ServerSocket server = new ServerSocket(0, 100, InetAddress.getByName(HOST));
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<ApiKeys, Consumer<ApiMessage>> edits = new ConcurrentHashMap<>();
    private volatile boolean hanging;

    BrokerFront() throws IOException {
        var unused = threads.submit(() -> {
            while (true) {
                connect(server.accept());
            }
        });
    }

    String address() {
        return HOST + ":" + server.getLocalPort();
    }

    /** A job of {@link TestJob#CUSTOMERS} that knows the broker by this address alone. */
    TestJob job(Path folder, String settings) throws IOException {
        TestJob job = new TestJob(folder, settings + TestJob.CUSTOMERS);
        Files.writeString(
                job.file(),
                Files.readString(job.file()).replace(TestBroker.shared().address(), address()));
        return job;
    }

    /** Connections stay open, and get no answer. */
    void hang(boolean hangs) {
        hanging = hangs;
    }

    void editAnswers(ApiKeys kind, Consumer<ApiMessage> edit) {
        edits.put(kind, edit);
    }

    @Override
    public void close() throws IOException {
        server.close();
        threads.shutdownNow();
    }

    private void connect(Socket client) throws IOException {
        Socket broker = new Socket(HOST, brokerPort);
        Map<Integer, RequestHeader> asked = new ConcurrentHashMap<>();
        relay(client, broker, request -> {
            RequestHeader header = RequestHeader.parse(ByteBuffer.wrap(request));
            asked.put(header.correlationId(), header);
            return request;
        });
        relay(
                broker,
                client,
                answer -> withOwnAddress(
                        edited(answer, asked.remove(ByteBuffer.wrap(answer).getInt()))));
    }

    private void relay(Socket from, Socket to, UnaryOperator<byte[]> change) throws IOException {
        to.setTcpNoDelay(true);
        var unused = threads.submit(() -> {
            try (from;
                    to) {
                DataInputStream in = new DataInputStream(from.getInputStream());
                DataOutputStream out = new DataOutputStream(to.getOutputStream());
                while (true) {
                    byte[] message = change.apply(in.readNBytes(in.readInt()));
                    while (hanging) {
                        Thread.sleep(20);
                    }
                    out.writeInt(message.length);
                    out.write(message);
                }
            }
        });
    }

    private byte[] edited(byte[] answer, RequestHeader request) {
        if (!edits.containsKey(request.apiKey())) {
            return answer;
        }
        ApiMessage body =
                AbstractResponse.parseResponse(ByteBuffer.wrap(answer), request).data();
        edits.get(request.apiKey()).accept(body);
        ResponseHeader header = request.toResponseHeader();
        return Utils.toArray(RequestUtils.serialize(header.data(), header.headerVersion(), body, request.apiVersion()));
    }

    /** Every answer that names a broker has its port straight after its host. */
    private byte[] withOwnAddress(byte[] answer) {
        return new String(answer, ISO_8859_1)
                .replace(onWire(brokerPort), onWire(server.getLocalPort()))
                .getBytes(ISO_8859_1);
    }

    private static String onWire(int port) {
        return HOST + new String(ByteBuffer.allocate(Integer.BYTES).putInt(port).array(), ISO_8859_1);
    }
}
