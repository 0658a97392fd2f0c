/**
 * The history rules: puts a key's changes in order, folds them, and says which versions differ. It does no I/O.
 *
 * <ul>
 *   <li>A key's <em>timeline</em> is all its changes in order. They are the truth, and its versions are derived.
 *   <li>A <em>step</em> is how the key stands after all the changes of one time, with a row for each source. It is
 *       <em>settled</em> once a change of a later time shows that no more belong to it.
 *   <li>To <em>fold</em> is to apply changes one after another. A <em>fold</em> is what that leaves: the last two steps.
 *   <li>A <em>boundary</em> is a step that starts or ends a version. An <em>opening</em> is what a version keeps of its first.
 *   <li>A {@link Page} is a run of about 32 changes, with the fold of all before them. The newest page is the <em>tail</em>,
 *       and lies in the key's {@link Head}. The others lie on a <em>shelf</em>, a map by id, and a {@link Directory} finds them.
 * </ul>
 *
 * <p>Start at {@link Turn}.
 */
@NullMarked
package dev.retcon.engine.timeline;

import org.jspecify.annotations.NullMarked;
