package io.flinkdelta.log;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.LimitException;
import io.flinkdelta.storage.DeltaTable;
import io.flinkdelta.storage.IoFuture;
import io.flinkdelta.storage.StoredFile;
import io.flinkdelta.storage.WrongSizeException;
import java.io.CharConversionException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Waits for a commit that is still being written. The protocol has a commit appear at once, and object stores see to that. On
 * other file systems, a writer without a rename, or a tool that copies the table, shows it bit by bit.
 */
final class UnfinishedCommit {
    /** A commit that is not whole, and has not changed for this long, is damaged. */
    private static final Duration ABANDONED = Duration.ofSeconds(10);

    /** Whole lines may be half the commit. So once a writer has been caught, its file must also be still for this long. */
    private static final Duration STILL = Duration.ofSeconds(1);

    private static final Duration LOOK_INTERVAL = Duration.ofMillis(100);

    private UnfinishedCommit() {}

    /** Takes why a commit could not be read. Returns its file once that is another and whole, and fails if it will not be. */
    static StoredFile awaitOrRethrow(Exception failure, DeltaTable table, long version, StoredFile seen)
            throws IOException {
        boolean mayBeUnfinished =
                failure instanceof DeltaReadException || failure.getCause() instanceof WrongSizeException;
        StoredFile whole = mayBeUnfinished ? await(table, version, seen) : null;
        if (whole == null) {
            ExceptionUtils.rethrowIOException(failure);
        }
        return requireNonNull(whole);
    }

    private static @Nullable StoredFile await(DeltaTable table, long version, StoredFile seen) throws IOException {
        StoredFile file = table.commits().findCommit(version);
        while (file != null && table.commits().findCommit(version + 1) == null) {
            boolean isWhole = isWhole(LogFile.commit(table, version, file));
            if (isWhole && isAsLong(seen, file)) {
                return null;
            }
            StoredFile later = awaitChange(table, version, file, isWhole ? STILL : ABANDONED);
            if (isAsLong(file, later)) {
                return isWhole ? file : null;
            }
            file = later;
        }
        return isAsLong(seen, file) ? null : file;
    }

    /** The storage's clock may be ahead of ours, so the time that has passed counts as well as the file's age. */
    private static @Nullable StoredFile awaitChange(DeltaTable table, long version, StoredFile file, Duration most)
            throws IOException {
        long deadline = Math.min(file.modificationTime(), System.currentTimeMillis()) + most.toMillis();
        StoredFile now = table.commits().findCommit(version);
        while (isAsLong(file, now) && System.currentTimeMillis() < deadline) {
            try {
                Thread.sleep(LOOK_INTERVAL.toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw IoFuture.interrupted();
            }
            now = table.commits().findCommit(version);
        }
        return now;
    }

    /** Times do not count, so that a file system which makes them up cannot keep this waiting. */
    private static boolean isAsLong(StoredFile before, @Nullable StoredFile now) {
        return now != null && now.size() == before.size();
    }

    private static boolean isWhole(LogFile commit) throws IOException {
        try (JsonParser parser = commit.openJson()) {
            boolean hasAction = false;
            while (parser.nextToken() != null) {
                parser.skipChildren();
                hasAction = true;
            }
            return hasAction;
        } catch (LimitException | StreamConstraintsException tooLargeInAnyCase) {
            return true;
        } catch (JsonProcessingException | CharConversionException | WrongSizeException | FileNotFoundException e) {
            return false;
        }
    }
}
