package dev.retcon.read.explain;

import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.text.JsonText;
import java.util.StringJoiner;
import java.util.function.Predicate;

/** A patch as a JSON Merge Patch, with the diff of a long text in the place of its value. */
final class PatchText {
    private PatchText() {}

    static String json(Patch patch, Predicate<String> wanted) {
        StringJoiner members = new StringJoiner(",", "{", "}");
        for (int i = 0; i < patch.size(); i++) {
            Edit edit = patch.value(i);
            if (wanted.test(patch.name(i)) && !(edit instanceof Edit.Keep)) {
                members.add(JsonText.quote(patch.name(i)) + ":" + json(edit));
            }
        }
        return members.toString();
    }

    private static String json(Edit edit) {
        if (edit instanceof Patch members) {
            return json(members, name -> true);
        }
        if (edit instanceof Edit.TextDiff diff) {
            return "{\"diff\":" + JsonText.quote(diff.diff()) + "}";
        }
        return edit instanceof Literal ? edit.toString() : "null";
    }
}
