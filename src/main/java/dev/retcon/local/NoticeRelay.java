package dev.retcon.local;

import dev.retcon.kafka.client.Notices;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;

/** Passes on the {@link Notices} that a job in this process logs, until it is closed. */
final class NoticeRelay extends AbstractAppender implements AutoCloseable {
    private final Logger logger;
    private final Consumer<String> out;

    private NoticeRelay(Consumer<String> out) {
        super("notices-" + UUID.randomUUID(), null, null, true, Property.EMPTY_ARRAY);
        this.logger = ((LoggerContext) LogManager.getContext(false)).getLogger(Notices.LOGGER);
        this.out = out;
    }

    static NoticeRelay to(Consumer<String> out) {
        NoticeRelay relay = new NoticeRelay(out);
        relay.start();
        relay.logger.addAppender(relay);
        return relay;
    }

    @Override
    public void append(LogEvent event) {
        out.accept(event.getMessage().getFormattedMessage());
    }

    @Override
    public void close() {
        logger.removeAppender(this);
        stop();
    }
}
