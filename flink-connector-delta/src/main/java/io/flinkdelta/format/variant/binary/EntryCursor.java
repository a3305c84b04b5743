package io.flinkdelta.format.variant.binary;

import io.flinkdelta.common.error.FormatException;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Iterates over an array's elements or an object's fields. Fields come in the key order of {@link MetadataCursor},
 * whatever order the writer stored.
 */
@Internal
public final class EntryCursor {
    private final ValueCursor container;
    private final ValueCursor child;

    /** The field positions sorted by key, or null if the stored order is already sorted. */
    private int @Nullable [] order;

    private int passed;
    private int position;

    /**
     * The container's bytes that no child has used yet. Children that shared bytes could make a small value expand
     * exponentially.
     */
    private int unclaimedBytes;

    EntryCursor(ValueCursor container, ValueCursor child) {
        this.container = container;
        this.child = child;
    }

    void rewind() {
        passed = 0;
        unclaimedBytes = container.end() - container.start();
        order = null;
        if (container.type() == ValueType.OBJECT && !isAscending()) {
            order = IntStream.range(0, container.size())
                    .boxed()
                    .sorted(this::compare)
                    .mapToInt(Integer::intValue)
                    .toArray();
            if (!isAscending()) {
                throw new FormatException("an object has two fields of one name");
            }
        }
    }

    private boolean isAscending() {
        if (container.size() == 1) {
            // A single key is never compared, so check here that the metadata has it.
            container.keys().start(container.keyId(0));
        }
        for (int i = 1; i < container.size(); i++) {
            if (compare(positionOf(i - 1), positionOf(i)) >= 0) {
                return false;
            }
        }
        return true;
    }

    private int compare(int field, int other) {
        return container.keys().compare(container.keyId(field), container.keyId(other));
    }

    private int positionOf(int nth) {
        return order == null ? nth : order[nth];
    }

    /** Moves to the next entry, or returns false. */
    public boolean next() {
        if (passed == container.size()) {
            return false;
        }
        position = positionOf(passed++);
        container.moveToChild(position, child);
        unclaimedBytes -= child.end() - child.header();
        if (unclaimedBytes < 0) {
            throw new FormatException("the values in an object or an array overlap");
        }
        return true;
    }

    public int keyId() {
        return container.keyId(position);
    }

    public ValueCursor value() {
        return child;
    }
}
