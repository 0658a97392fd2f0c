package dev.retcon.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;

/**
 * What another user of the machine gets from a local run with ordinary clients: {@code Neighbour FOLDER WEB_PORT JOB_ID
 * BROKER_PORT...}. It is copied to where that user can read it, so it is one class that needs only Kafka's client.
 */
final class Neighbour {
    private Neighbour() {}

    public static void main(String[] args) throws Exception {
        for (String entry : List.of(
                "", "broker/client.properties", "broker/data", "checkpoints", "work/web-header", "retcon.log")) {
            System.out.println("read " + Files.isReadable(Path.of(args[0], entry)));
        }
        int web = Integer.parseInt(args[1]);
        System.out.println(request(web, "GET /jobs").lines().findFirst().orElseThrow());
        System.out.println(
                request(web, "PATCH /jobs/" + args[2]).lines().findFirst().orElseThrow());
        for (int i = 3; i < args.length; i++) {
            System.out.println(listTopics(Integer.parseInt(args[i]), "a guess"));
        }
    }

    /** The whole response. */
    static String request(int port, String methodAndPath, String... headers) throws IOException {
        String lines = String.join(
                "", Arrays.stream(headers).map(header -> header + "\r\n").toList());
        String host = lines.startsWith("Host") ? "" : "Host: 127.0.0.1:" + port + "\r\n";
        try (Socket socket = new Socket("127.0.0.1", port)) {
            socket.setSoTimeout(20_000);
            socket.getOutputStream()
                    .write((methodAndPath + " HTTP/1.1\r\n" + host + lines + "Connection: close\r\n\r\n")
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    /** The topics, or the name of the failure. Without a password, it does not try to log in. */
    static String listTopics(int port, String password) throws InterruptedException {
        Properties settings = new Properties();
        settings.put("bootstrap.servers", "127.0.0.1:" + port);
        if (password != null) {
            settings.put("security.protocol", "SASL_PLAINTEXT");
            settings.put("sasl.mechanism", "PLAIN");
            settings.put(
                    "sasl.jaas.config",
                    "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"retcon\" password=\""
                            + password + "\";");
        }
        try (Admin admin = Admin.create(settings)) {
            return admin.listTopics(new ListTopicsOptions().timeoutMs(password == null ? 1500 : 20_000))
                    .names()
                    .get()
                    .toString();
        } catch (ExecutionException e) {
            return e.getCause().getClass().getSimpleName();
        }
    }
}
