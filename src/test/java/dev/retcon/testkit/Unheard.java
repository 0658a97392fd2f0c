package dev.retcon.testkit;

import dev.retcon.model.Corrections;
import dev.retcon.model.Row;
import dev.retcon.model.Version;
import org.jspecify.annotations.Nullable;

/** For a test that looks at the state, and not at what is written. */
public final class Unheard implements Corrections {
    @Override
    public void history(@Nullable Version before, @Nullable Version after, boolean erasing) {}

    @Override
    public void current(@Nullable Row before, @Nullable Row after, boolean erasing) {}

    @Override
    public void erased(long time) {}
}
