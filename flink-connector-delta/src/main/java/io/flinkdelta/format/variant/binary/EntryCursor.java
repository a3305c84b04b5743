package io.flinkdelta.format.variant.binary;

import io.flinkdelta.common.error.FormatException;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A walk over an array's elements, or over an object's fields in the order of {@link Keys},
 * whichever order their writer chose.
 */
@Internal
public final class EntryCursor {
    private final ValueCursor container;
    private final ValueCursor child;

    /** The positions in the order of their keys; null when that is the stored order. */
    private int @Nullable [] order;

    private int passed;
    private int position;

    /** Children that shared their bytes could make a small value unfold exponentially. */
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
            // No comparison will check that the metadata has this key.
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
