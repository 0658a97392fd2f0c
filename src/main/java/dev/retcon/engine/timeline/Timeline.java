package dev.retcon.engine.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.rules.Extras;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.text.JsonText;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.engine.timeline.report.Corrections;
import dev.retcon.engine.timeline.rows.Fold;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The history rules of one table. A key's changes are the truth, kept in order in small pages, and its versions are derived
 * from them. A batch rewrites the pages that its changes belong in, and later ones only as far as they are affected.
 */
public final class Timeline {
    private final Rules rules;
    private final int edition;
    private final Paging paging;
    private final LongSupplier clock;
    private final int fingerprint;

    public Timeline(Rules rules) {
        this(rules, System::currentTimeMillis);
    }

    /** @param clock in epoch milliseconds, for {@code future: wait} */
    public Timeline(Rules rules, LongSupplier clock) {
        this(rules, Paging.DEFAULT, clock);
    }

    public Timeline(Rules rules, Paging paging, LongSupplier clock) {
        this(rules, 0, paging, clock);
    }

    /** @param edition the number of the table's settings, which each head gets that is written */
    public Timeline(Rules rules, int edition, Paging paging, LongSupplier clock) {
        this.rules = rules;
        this.edition = edition;
        this.paging = paging;
        this.clock = clock;
        fingerprint = fingerprintOf(rules);
    }

    /** The same timeline as an earlier edition had it. */
    public Timeline under(Rules earlier, int number) {
        return new Timeline(earlier, number, paging, clock);
    }

    /** Starts a visit to one key. */
    public Turn open(Key key, PageStore store, KeyOrders orders, Corrections out) {
        return new Turn(this, rules.of(key), store, orders, out);
    }

    /** Adds changes to a key that no order concerns, and whose own values {@code keep_when} does not ask for. */
    public Outcome apply(PageStore store, List<Change> batch, Corrections out) {
        return new Turn(this, rules, store, KeyOrders.NONE, out).add(batch, "");
    }

    /**
     * Takes a key's rows from earlier settings to these. Every row is reported, since one that the rules leave as it is may
     * still be written in another way.
     */
    public void edit(Key key, PageStore store, Rules earlier, Corrections out) {
        Head head = headOf(store);
        Rules was = earlier.of(key);
        Pages pages = new Pages(was, store, head, paging.fanOut());
        int derivedUnder = fingerprintOf(earlier);
        if (head.rules() != derivedUnder) {
            pages.rederive();
        }
        Cause cause = new Cause(Cause.Kind.EDIT, "");
        Diff diff = new Diff(
                rules, new StoredVersions(was, head.pruned(), pages, pages.first(), null), new Diff.Listener() {
                    @Override
                    public void history(@Nullable Version before, @Nullable Version after) {
                        out.history(before, after, cause);
                    }

                    @Override
                    public void current(@Nullable Row before, @Nullable Row after) {
                        out.current(before, after, cause);
                    }
                });
        walk(key, head, pages, diff::accept);
        diff.finish();
        store.putHead(pages.head(derivedUnder, edition, head.erasure(), head.pruned()));
    }

    /** Hands on all of a key's versions in order of time, whatever rules its pages were written under. */
    public void versions(Key key, PageStore store, Consumer<Version> out) {
        Head head = headOf(store);
        walk(key, head, new Pages(rules, store, head, paging.fanOut()), out);
    }

    /** Hands on all of a key's changes in order, a page at a time. */
    public void changes(PageStore store, Consumer<List<Change>> out) {
        new Pages(rules, store, headOf(store), paging.fanOut()).forEach(Long.MAX_VALUE, out);
    }

    public int edition() {
        return edition;
    }

    int fingerprint() {
        return fingerprint;
    }

    Paging paging() {
        return paging;
    }

    long now() {
        return clock.getAsLong();
    }

    Head headOf(PageStore store) {
        Head head = store.head();
        return head != null ? head : Head.empty(fingerprint, edition);
    }

    private void walk(Key key, Head head, Pages pages, Consumer<Version> out) {
        Walk walk = new Walk(rules.of(key), head.pruned(), Fold.START, null, out);
        pages.forEach(Long.MAX_VALUE, walk::take);
        walk.finish();
    }

    /** Of the rules that page starts and the directory follow. It is stored, so it rests on nothing that a JVM may change. */
    private static int fingerprintOf(Rules rules) {
        CRC32 checksum = new CRC32();
        checksum.update(rules.newVersion() == Rules.NewVersion.ON_EVENT ? 1 : 0);
        checksum.update(rules.tracking() == Rules.Tracking.ONLY_LISTED ? 1 : 0);
        rules.listed().stream()
                .sorted()
                .forEach(column -> checksum.update(JsonText.quote(column).getBytes(UTF_8)));
        rules.reaches().keySet().stream()
                .map(input -> input.topic() + "/" + input.ordinal() + ";")
                .sorted()
                .forEach(input -> checksum.update(input.getBytes(UTF_8)));
        if (rules.sources().anyNamed()) {
            checksum.update(rules.sources().spelled().getBytes(UTF_8));
        }
        if (!rules.keepWhen().columns().isEmpty()) {
            checksum.update(rules.keepWhen().spelled().getBytes(UTF_8));
        }
        if (!rules.extras().equals(Extras.NONE)) {
            checksum.update(rules.extras().spelled().getBytes(UTF_8));
        }
        return (int) checksum.getValue();
    }
}
