package dev.retcon.reference;

import dev.retcon.reference.Fact.Effect;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which keys have taken others in. An erase that covers a merge also holds for the keys that were merged, and so on. */
final class Merges {
    private final List<Fact> merges = new ArrayList<>();

    void add(Fact tookIn) {
        merges.add(tookIn);
    }

    /** @param key the survivor; null for any */
    void undo(Predicate<Fact> covered, @Nullable String key) {
        merges.removeIf(merge -> covered.test(merge) && (key == null || key.equals(Json.write(merge.key()))));
    }

    /** @param add puts an erase among the facts of its key */
    void follow(Function<String, List<Fact>> factsOf, Settings settings, Consumer<Fact> add) {
        List<Fact> missing = merges.stream()
                .flatMap(merge -> factsOf.apply(Json.write(merge.key())).stream()
                        .filter(fact -> fact.effect() == Effect.ERASE && Fold.covers(fact, merge, settings))
                        .flatMap(erase -> merge.fields()
                                .propertyStream()
                                .map(merged -> Fact.command(merged.getKey(), erase.time(), 0))))
                .filter(erase -> !factsOf.apply(Json.write(erase.key())).contains(erase))
                .distinct()
                .toList();
        if (!missing.isEmpty()) {
            missing.forEach(add);
            follow(factsOf, settings, add);
        }
    }
}
