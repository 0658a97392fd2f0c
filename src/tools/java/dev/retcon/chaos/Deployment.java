package dev.retcon.chaos;

/** The processes that run one job, and the operator who brings them back. */
interface Deployment extends AutoCloseable {
    /**
     * Causes a fault in these processes, and does what an operator would do next. It does not wait for output.
     *
     * @return when the job was hit, in epoch milliseconds
     */
    long suffer(Fault fault);

    /** Throws if the job has ended by itself. */
    void checkAlive();

    /** Stops the job cleanly, and throws unless a {@code repair} then exits with 0. Returns what that printed. */
    String stopAndRepair();

    @Override
    void close();
}
