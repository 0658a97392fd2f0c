package dev.retcon.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.Decoded;
import dev.retcon.output.Cells;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the tables make of one record, each in its turn. Its Kafka key is that of its first change, as a JSON object. */
final class DecodedRecord implements Decoded {
    final List<Rejection> rejected = new ArrayList<>();

    @Nullable
    Table table;

    @Nullable
    ExtractFile extract;

    byte @Nullable [] key;
    boolean truncates;

    @Override
    public void change(Key entity, Change change) {
        if (key == null) {
            key = Cells.ofKey(Objects.requireNonNull(table), entity).toString().getBytes(UTF_8);
        }
        if (extract != null) {
            extract.change(entity, change);
        }
    }

    @Override
    public void closing(CloseRecord closing) {
        truncates = true;
    }

    @Override
    public void rejected(Rejection rejection) {
        rejected.add(rejection);
        if (extract != null) {
            extract.rejected(rejection);
        }
    }

    @Override
    public void skipped() {
        // It is sent all the same, for the job to count.
    }
}
