package dev.retcon.job.settings;

import dev.retcon.engine.model.Refusal;
import java.util.Comparator;
import java.util.List;

/**
 * What it takes to make an edit of a table hold.
 *
 * @param reasons whole sentences for the user, each with its way out
 */
public record Need(Step step, List<String> reasons) {
    /** From the least to the greatest. */
    public enum Step {
        NOTHING("nothing"),
        RESTART("a restart"),
        REPAIR("a repair"),
        REBUILD("a rebuild"),
        NEW_OUTPUT("a new output"),
        NEW_TABLE("a new table");

        private final String words;

        Step(String words) {
            this.words = words;
        }

        /** Ends a sentence such as "The edit needs". */
        public String words() {
            return words;
        }

        Need because(String reason) {
            return new Need(this, List.of(reason));
        }
    }

    /** The greatest of these steps, with all reasons for it. */
    static Need greatest(List<Need> needs) {
        Step step =
                needs.stream().map(Need::step).max(Comparator.naturalOrder()).orElse(Step.NOTHING);
        return new Need(
                step,
                needs.stream()
                        .filter(need -> need.step == step)
                        .flatMap(need -> need.reasons.stream())
                        .toList());
    }

    public void requireAtMost(Step taken) {
        if (step.compareTo(taken) > 0) {
            throw new Refusal(String.join(" ", reasons));
        }
    }
}
