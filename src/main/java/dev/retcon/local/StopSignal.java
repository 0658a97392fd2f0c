package dev.retcon.local;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/**
 * A request to stop: Ctrl-C, SIGTERM or an interrupt. A second signal ends the process at once.
 *
 * <p>A shutdown hook would not do. Flink's own hooks would run beside it and delete the working files that the last
 * checkpoint is made of, and the exit code could not be chosen. The JDK's only other way is {@code sun.misc.Signal},
 * reached by reflection because the compiler's warning about it cannot be suppressed.
 */
public final class StopSignal implements AutoCloseable {
    /** The numbers are the same on every POSIX system. */
    private static final Map<String, Integer> SIGNALS = Map.of("INT", 2, "TERM", 15);

    private volatile int signal = 2;
    private final CountDownLatch requested = new CountDownLatch(1);
    private final Map<String, Object> replaced = new HashMap<>();

    private StopSignal() {}

    /** Takes the signals over until {@link #close}. */
    public static StopSignal listen() {
        StopSignal stop = new StopSignal();
        stop.install();
        return stop;
    }

    public boolean isRequested() {
        return await(Duration.ZERO);
    }

    /** The number of the signal that asked. An interrupt counts as Ctrl-C. */
    public int signal() {
        return signal;
    }

    /** Waits for the request for at most this long, and tells whether it has come. */
    public boolean await(Duration time) {
        try {
            return requested.await(time.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            // The interrupt is spent on this, as stopping cleanly takes calls that it would break.
            requested.countDown();
            return true;
        }
    }

    @Override
    public synchronized void close() {
        try {
            for (Map.Entry<String, Object> handler : replaced.entrySet()) {
                handle(handler.getKey(), handler.getValue());
            }
            replaced.clear();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot put back a signal handler", e);
        }
    }

    private synchronized void install() {
        try {
            MethodHandle run =
                    MethodHandles.publicLookup().findVirtual(Runnable.class, "run", MethodType.methodType(void.class));
            for (Map.Entry<String, Integer> taken : SIGNALS.entrySet()) {
                Runnable request = () -> {
                    signal = taken.getValue();
                    requested.countDown();
                    close();
                };
                Object handler = MethodHandleProxies.asInterfaceInstance(
                        Class.forName("sun.misc.SignalHandler"),
                        MethodHandles.dropArguments(run.bindTo(request), 0, Object.class));
                replaced.put(taken.getKey(), handle(taken.getKey(), handler));
            }
        } catch (InvocationTargetException e) {
            LoggerFactory.getLogger(StopSignal.class).warn("This JVM keeps its signals, so they act like a kill", e);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Retcon needs the JDK's module jdk.unsupported", e);
        }
    }

    /** Returns the handler that was there before. */
    private static Object handle(String name, Object handler) throws ReflectiveOperationException {
        Class<?> signal = Class.forName("sun.misc.Signal");
        Method handle = signal.getMethod("handle", signal, Class.forName("sun.misc.SignalHandler"));
        return handle.invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
    }
}
