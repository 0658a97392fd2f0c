package dev.retcon.input.watch;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.text.Names;
import dev.retcon.input.mapping.NameWatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The paths in a row that the job file knows of, because they feed a column, steer the input, or are excluded. */
final class NamedFields {
    private final List<String> paths;

    NamedFields(Table table, Input input) {
        List<String> names = new ArrayList<>(table.columns().keySet());
        names.addAll(table.key());
        names.addAll(input.exclude());
        names.addAll(Objects.requireNonNullElse(input.include(), List.of()));
        input.fields().values().forEach(field -> names.addAll(field.from()));
        names.addAll(NameWatch.steering(input).keySet());
        paths = names.stream()
                .flatMap(name -> Stream.of(name, Input.nameInRow(name, input.row())))
                .distinct()
                .toList();
    }

    /** Whether a setting names this field, an object around it, or something inside it. */
    boolean has(String path) {
        return paths.stream().anyMatch(named -> covers(named, path) || covers(path, named));
    }

    /** Whether settings pick members out of this object, and none takes or excludes it whole. */
    boolean picksFrom(String path) {
        return has(path) && paths.stream().noneMatch(named -> covers(named, path));
    }

    /** Whether a path is another one, or leads on into it. Names match as they do for the job. */
    static boolean covers(String outer, String path) {
        for (int dot = path.indexOf('.'); dot > 0; dot = path.indexOf('.', dot + 1)) {
            if (Names.alike(outer, path.substring(0, dot))) {
                return true;
            }
        }
        return Names.alike(outer, path);
    }
}
