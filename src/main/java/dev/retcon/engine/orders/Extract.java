package dev.retcon.engine.orders;

import dev.retcon.engine.model.Moment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files that {@code load} has sent to one topic as taken at one time, up to and including their close. */
public record Extract(List<Receipt> receipts) {
    private static final Comparator<Extract> NEWEST_FIRST =
            Comparator.comparing(Extract::moment).thenComparing(Extract::rows).reversed();

    /**
     * A file belongs to the close of its own load. If that load has none, as with {@code --more}, it belongs to the next
     * close of its time. So two loads that ran at once stay two extracts.
     *
     * @param receipts oldest first
     */
    public static List<Extract> of(List<Receipt> receipts) {
        List<Receipt> parts =
                receipts.stream().filter(receipt -> receipt.part() != null).toList();
        Set<List<Object>> closingLoads = parts.stream()
                .filter(Receipt::closes)
                .filter(Receipt::hasEnded)
                .map(close -> List.<Object>of(timeOf(close), close.id()))
                .collect(Collectors.toSet());
        List<Extract> all = new ArrayList<>();
        Map<List<Object>, List<Receipt>> open = new LinkedHashMap<>();
        for (Receipt receipt : parts) {
            List<Receipt> sent = open.computeIfAbsent(timeOf(receipt), first -> new ArrayList<>());
            sent.add(receipt);
            if (receipt.closes() && receipt.hasEnded()) {
                List<Receipt> own = sent.stream()
                        .filter(part -> part.id().equals(receipt.id())
                                || !closingLoads.contains(List.of(timeOf(part), part.id())))
                        .toList();
                all.add(new Extract(own));
                sent.removeAll(own);
            }
        }
        open.values().stream().filter(sent -> !sent.isEmpty()).forEach(sent -> all.add(new Extract(sent)));
        return all;
    }

    private static List<Object> timeOf(Receipt receipt) {
        return List.of(receipt.topicId(), partOf(receipt).moment());
    }

    /** The receipts of the open extracts, and of those that a later one would be held against. */
    public static List<Receipt> stillNeeded(List<Receipt> receipts) {
        Set<List<String>> seen = new HashSet<>();
        List<Receipt> needed = new ArrayList<>();
        for (Extract extract : of(receipts).stream().sorted(NEWEST_FIRST).toList()) {
            if (!extract.isClosed()
                    || seen.addAll(extract.scopes().keySet().stream()
                            .map(scope -> List.of(extract.topic(), scope))
                            .toList())) {
                needed.addAll(extract.receipts);
            }
        }
        return needed;
    }

    /** Why the extract of the last receipt looks broken, so that closing it would delete keys that are still there. */
    public static Optional<String> objection(List<Receipt> receipts) {
        List<Extract> all = of(receipts);
        Receipt last = receipts.get(receipts.size() - 1);
        Extract own = all.stream()
                .filter(extract -> extract.receipts.contains(last))
                .findAny()
                .orElseThrow();
        for (Receipt file : own.files()) {
            String fault = file.hasEnded() ? partOf(file).fault() : "was not loaded to its end";
            if (fault != null) {
                return Optional.of(
                        file.file() + (file.id().equals(last.id()) ? "" : " of the load " + file.id()) + " " + fault);
            }
        }
        List<Extract> earlier = all.stream()
                .filter(other -> other.isClosed()
                        && other.topic().equals(own.topic())
                        && own.moment().isAfter(other.moment()))
                .sorted(NEWEST_FIRST)
                .toList();
        return own.shortfall(earlier);
    }

    /** Each scope is held against the last extract that had it. An extract without scopes is one scope. */
    private Optional<String> shortfall(List<Extract> newestFirst) {
        Map<String, Long> unmatched = new HashMap<>(scopes());
        long rows = 0;
        long rowsBefore = 0;
        String taken = null;
        for (Extract before : newestFirst) {
            for (Map.Entry<String, Long> scope : before.scopes().entrySet()) {
                Long now = unmatched.remove(scope.getKey());
                if (now != null) {
                    rows += now;
                    rowsBefore += scope.getValue();
                    taken = Objects.requireNonNullElse(taken, before.taken());
                }
            }
        }
        return 2 * rows < rowsBefore
                ? Optional.of("it has fewer than half the rows of the extract before it: " + rows + " against the "
                        + rowsBefore + " of " + taken)
                : Optional.empty();
    }

    /**
     * This extract, and those of its time that are too small to have been meant without it. One close makes all rows of
     * its time one extract, so such a rest would delete nearly every key.
     */
    public Stream<Extract> withItsRest(List<Extract> all) {
        return all.stream()
                .filter(other -> other.equals(this)
                        || (other.topic().equals(topic())
                                && other.moment().equals(moment())
                                && other.scopes().entrySet().stream()
                                        .anyMatch(scope ->
                                                2 * scope.getValue() < scopes().getOrDefault(scope.getKey(), 0L))));
    }

    public String topic() {
        return receipts.get(0).topic();
    }

    public String taken() {
        return partOf(receipts.get(0)).taken();
    }

    public boolean isClosed() {
        Receipt last = receipts.get(receipts.size() - 1);
        return last.closes() && last.hasEnded();
    }

    public boolean hasRecords() {
        return receipts.stream().anyMatch(receipt -> receipt.records() != 0);
    }

    private Moment moment() {
        return partOf(receipts.get(0)).moment();
    }

    private long rows() {
        return files().stream().mapToLong(file -> partOf(file).rows()).sum();
    }

    /** How many rows it has of each scope. */
    private Map<String, Long> scopes() {
        Map<String, Long> scopes = new HashMap<>();
        for (Receipt file : files()) {
            Receipt.Part part = partOf(file);
            Objects.requireNonNullElse(part.scopes(), Map.of("", part.rows()))
                    .forEach((scope, rows) -> scopes.merge(scope, rows, Long::sum));
        }
        return scopes;
    }

    /** A file that a later load has sent again counts once. */
    private List<Receipt> files() {
        List<Receipt> files =
                receipts.stream().filter(receipt -> !receipt.closes()).toList();
        Map<String, String> lastLoad = new HashMap<>();
        files.forEach(file -> lastLoad.put(partOf(file).path(), file.id()));
        return files.stream()
                .filter(file -> partOf(file).path().isEmpty()
                        || file.id().equals(lastLoad.get(partOf(file).path())))
                .toList();
    }

    private static Receipt.Part partOf(Receipt receipt) {
        return Objects.requireNonNull(receipt.part());
    }
}
