package dev.retcon.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.text.Sha256;
import dev.retcon.local.broker.Secrets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.io.network.netty.InboundChannelHandlerFactory;
import org.apache.flink.shaded.netty4.io.netty.buffer.Unpooled;
import org.apache.flink.shaded.netty4.io.netty.channel.Channel;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelDuplexHandler;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelFutureListener;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandler;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandlerContext;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInitializer;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelPromise;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.DefaultFullHttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.FullHttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpHeaderNames;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpMethod;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpRequest;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponseStatus;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpServerCodec;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpVersion;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.QueryStringDecoder;
import org.apache.flink.shaded.netty4.io.netty.util.ReferenceCountUtil;

/**
 * Guards the web port of a local Flink, which any user of the machine and any page in a browser can reach. Users may
 * look at the job. All else takes a header that only the state folder's owner can read. Flink loads this as a service.
 */
public final class WebGuard implements InboundChannelHandlerFactory {
    /** The configuration holds only the header's hash, because the web page shows it to everyone. */
    private static final String HEADER_HASH = "retcon.web.header-hash";

    /** Other host names are refused, against DNS rebinding. Any port is allowed, because an SSH tunnel may change it. */
    private static final Pattern OWN_HOST = Pattern.compile("(?i)(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d+)?");

    /** Flink cancels a job on a GET of its YARN paths, and a repair's rows pass through its accumulators. */
    private static final Pattern OWNERS_PATH = Pattern.compile("yarn-|accumulators|execution-result");

    /** Makes a new header, and has the cluster with this configuration ask for it. */
    static void protect(Configuration configuration, Path headerFile) {
        String authorization = "Bearer " + Secrets.fresh();
        StateFiles.write(headerFile, "Authorization: " + authorization);
        configuration.setString(HEADER_HASH, Sha256.hex(authorization));
    }

    @Override
    public int priority() {
        return 0;
    }

    @Override
    public Optional<ChannelHandler> createHandler(Configuration configuration, Map<String, String> responseHeaders) {
        String hash = configuration.getString(HEADER_HASH, "");
        if (hash.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new ChannelInitializer<>() {
            /** Puts the guard earlier in the pipeline than Flink does, or an upload would be on the disk before it is refused. */
            @Override
            protected void initChannel(Channel channel) {
                channel.pipeline()
                        .addAfter(
                                channel.pipeline()
                                        .context(HttpServerCodec.class)
                                        .name(),
                                null,
                                new Connection(hash));
            }
        });
    }

    private static final class Connection extends ChannelDuplexHandler {
        private final String headerHash;
        private boolean refused;

        Connection(String headerHash) {
            this.headerHash = headerHash;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            if (!refused && message instanceof HttpRequest request && !isAllowed(request)) {
                refused = true;
                var unused = context.writeAndFlush(forbidden()).addListener(ChannelFutureListener.CLOSE);
            }
            if (refused) {
                ReferenceCountUtil.release(message);
            } else {
                context.fireChannelRead(message);
            }
        }

        @Override
        public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
            if (message instanceof HttpResponse response) {
                response.headers()
                        .remove(HttpHeaderNames.ACCESS_CONTROL_ALLOW_ORIGIN)
                        .set(HttpHeaderNames.X_FRAME_OPTIONS, "DENY");
            }
            var unused = context.write(message, promise);
        }

        private boolean isAllowed(HttpRequest request) {
            String host = request.headers().get(HttpHeaderNames.HOST, "");
            String origin = request.headers().get(HttpHeaderNames.ORIGIN);
            if (!OWN_HOST.matcher(host).matches() || (origin != null && !origin.endsWith("://" + host))) {
                return false;
            }
            return onlyLooks(request)
                    || Sha256.hex(request.headers().get(HttpHeaderNames.AUTHORIZATION, ""))
                            .equals(headerHash);
        }

        private static boolean onlyLooks(HttpRequest request) {
            try {
                return request.method().equals(HttpMethod.GET)
                        && !OWNERS_PATH
                                .matcher(QueryStringDecoder.decodeComponent(request.uri()))
                                .find();
            } catch (IllegalArgumentException badEscape) {
                return false;
            }
        }

        private static FullHttpResponse forbidden() {
            String text =
                    "{\"errors\":[\"This page answers only at 127.0.0.1 or localhost, and only shows the job. For more, send the header from the file that `retcon run` names.\"]}";
            FullHttpResponse response = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1, HttpResponseStatus.FORBIDDEN, Unpooled.copiedBuffer(text, UTF_8));
            response.headers()
                    .set(HttpHeaderNames.CONTENT_TYPE, "application/json")
                    .set(HttpHeaderNames.CONNECTION, "close")
                    .setInt(HttpHeaderNames.CONTENT_LENGTH, response.content().readableBytes());
            return response;
        }
    }
}
