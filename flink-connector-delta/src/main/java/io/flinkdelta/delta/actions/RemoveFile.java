package io.flinkdelta.delta.actions;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The {@code remove} action.
 *
 * @param file what it repeats of the file's add. All but the path and the deletion vector is optional, and a
 *     missing size is 0.
 */
@Internal
public record RemoveFile(AddFile file) implements Action {
    public String path() {
        return file.path();
    }

    public @Nullable DeletionVector deletionVector() {
        return file.deletionVector();
    }
}
