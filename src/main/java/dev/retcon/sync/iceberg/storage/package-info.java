/** Where Iceberg tables lie, how a commit to one is made safe, and how two syncs are kept apart. It knows nothing of rows. */
@NullMarked
package dev.retcon.sync.iceberg.storage;

import org.jspecify.annotations.NullMarked;
