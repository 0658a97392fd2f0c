package dev.retcon.simulation;

import dev.retcon.reference.Settings;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** A job and its expected tables. It carries out {@link Operation}s on both, and compares them after each. */
public final class Simulation {
    /** The name of the table that the job starts with. */
    public static final String FIRST_TABLE = "t";

    final Product product;
    final SentLog log = new SentLog();

    /** All that the job has ever had, by name. */
    final Map<String, ExpectedTable> tables = new TreeMap<>();

    /** The names of those that are in the job file now. */
    final SortedSet<String> listed = new TreeSet<>();

    private final Map<String, TableReader> readers = new HashMap<>();
    private boolean wasJobFileWritten;
    private boolean inMidOperation;
    private long arrival;
    private long now;

    /** @param start when the first record arrives, in epoch milliseconds */
    public Simulation(Product product, Settings settings, long start) {
        this.product = product;
        arrival = start;
        setClock(start);
        add(FIRST_TABLE, settings);
        writeJobFile();
    }

    /** @throws AssertionError if the product then differs from the model, or has broken a promise on the way */
    public void run(Operation operation) {
        inMidOperation = operation instanceof Operation.AtOnce;
        operation.apply(this);
        inMidOperation = false;
        Product.Written written = product.settle();
        listedTables().forEach(ExpectedTable::catchUp);
        readers.values().forEach(reader -> reader.read(written));
        for (String table : listed) {
            readers.get(table).check(product.storedBytes(table), () -> jobFile(Map.of())
                    .job()
                    .table(table));
            operation.checkWrites(readers.get(table));
        }
        if (wasJobFileWritten) {
            wasJobFileWritten = false;
            product.corrections().stream().flatMap(List::stream).findFirst().ifPresent(record -> {
                throw new AssertionError("After an edit, a repair would write "
                        + new String(record.key(), StandardCharsets.UTF_8) + " to " + record.topic());
            });
        }
    }

    /** The keys that a table has heard of, each as the JSON object of its columns. */
    List<String> keysOf(String table) {
        return tables.get(table).model().keys();
    }

    /** The model does not know what a new or returning table blocks if one table has unblocked a key and another has not. */
    boolean blocksDiffer() {
        return tables.values().stream().anyMatch(one -> tables.values().stream()
                .anyMatch(other ->
                        one.model().survivors().liftsBlockOf(other.model().survivors())));
    }

    /** Whether the job may have read records that the models have yet to put in their places. */
    boolean isInMidOperation() {
        return inMidOperation;
    }

    /** What a truncate has moved stays moved, and until the job has settled it is not known how far that has come. */
    boolean mayBeMoving(ExpectedTable table) {
        return inMidOperation && table.model().hasMovingEnds();
    }

    List<ExpectedTable> listedTables() {
        return listed.stream().map(tables::get).toList();
    }

    ExpectedTable add(String name, Settings settings) {
        // A record that is sent after a table's first start has also arrived after the erases that the table inherits.
        arrival = now;
        ExpectedTable table = new ExpectedTable(name, settings, log);
        table.setClock(now);
        tables.put(name, table);
        readers.put(name, new TableReader(product.name(), table));
        listed.add(name);
        return table;
    }

    void writeJobFile() {
        writeJobFile(Map.of());
    }

    /** With other settings for some tables. */
    void writeJobFile(Map<String, Settings> edited) {
        product.edit(settingsWith(edited));
        wasJobFileWritten = true;
    }

    /** As it would be with other settings for some tables. */
    JobFiles.Parsed jobFile(Map<String, Settings> edited) {
        return JobFiles.parsed(product.name(), settingsWith(edited));
    }

    private Map<String, Settings> settingsWith(Map<String, Settings> edited) {
        Map<String, Settings> all = new TreeMap<>();
        listedTables().forEach(table -> all.put(table.name, edited.getOrDefault(table.name, table.settings())));
        return all;
    }

    /** The job's clock, which is ahead of the arrivals while the job is behind with its input. */
    long now() {
        return now;
    }

    /** Lets time pass, and returns the Kafka timestamp of a record that is sent then. */
    long pass(long millis, long lag) {
        arrival += millis;
        // The note of an erase counts from a millisecond before its record, so no record arrives just as a change comes
        // due.
        arrival += arrival % 1_000 < 2 ? 2 : 0;
        setClock(Math.max(now, arrival + lag));
        return arrival;
    }

    /** Moves the job's clock on, so that two commands are not given at once. */
    void tick() {
        setClock(now + 1);
    }

    private void setClock(long millis) {
        now = millis;
        product.setClock(now);
        tables.values().forEach(table -> table.setClock(now));
    }
}
