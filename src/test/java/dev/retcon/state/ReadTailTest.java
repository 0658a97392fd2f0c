package dev.retcon.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Opening;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.Page;
import dev.retcon.engine.timeline.prune.Pruned;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReadTailTest {

    @Test
    void aHeadThatIsAppendedToHasTheBytesOfOneWrittenAnew() {
        Random random = new Random(1);
        HeadFormat appending = new HeadFormat();
        byte[] bytes = appending.write(Head.UNRULED);
        // Past 127 changes, the count takes another byte.
        for (int time = 0; time < 200; time++) {
            Head read = appending.read(bytes);
            List<Change> changes = new ArrayList<>(read.tail().changes());
            Patch patch = Patch.of(Map.of(
                    "c" + random.nextInt(40), Literal.ofJson("1"), "d", Literal.ofText("t" + random.nextInt(2))));
            LogPlace place = new LogPlace(new InputId("in" + random.nextInt(3), 0), 0, time, 0);
            int at = random.nextInt(5) == 0 ? random.nextInt(changes.size() + 1) : changes.size();
            changes.add(at, new Change(new Position(time, 0, List.of(), place), Change.Kind.PARTIAL, patch, null));
            Opening opening = random.nextInt(5) == 0 ? new Opening(0, null, List.of("d", "c1"), Row.EMPTY) : null;
            Head longer = new Head(
                    0, 0, Erasure.NONE, Pruned.NONE, 0, 0, new Page(read.tail().start(), changes), opening);

            bytes = appending.write(longer);

            assertThat(bytes).isEqualTo(new HeadFormat().write(longer));
        }
    }
}
