package io.flinkdelta.delta.log.discovery;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.IoFuture;
import io.flinkdelta.common.io.WrongSizeException;
import io.flinkdelta.delta.log.parse.LogFile;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.CharConversionException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Waits for a commit that is still being written. The protocol requires a commit to appear atomically, and object
 * stores guarantee that. On other file systems, a writer that does not rename, or a tool that copies the table, can
 * expose a partial commit.
 */
@Internal
public final class UnfinishedCommit {
    /** An incomplete commit that has not changed for this long counts as damaged. */
    private static final Duration ABANDONED = Duration.ofSeconds(10);

    /**
     * A file that ends after a whole line may still be partial. Once a commit has been seen incomplete, it must also
     * stay unchanged for this long.
     */
    private static final Duration SETTLING_TIME = Duration.ofSeconds(1);

    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

    private UnfinishedCommit() {}

    /**
     * Handles the failure to read a commit. If the file then grows and becomes complete, returns its new status.
     * Otherwise rethrows the failure.
     */
    public static FileInfo awaitOrRethrow(Exception failure, DeltaTable table, long version, FileInfo seen)
            throws IOException {
        FileInfo whole = mayExplain(failure) ? await(table, version, seen) : null;
        if (whole == null) {
            ExceptionUtils.rethrowIOException(failure);
        }
        return requireNonNull(whole);
    }

    /** Whether reading an unfinished commit can fail in this way. */
    public static boolean mayExplain(Exception failure) {
        return failure instanceof DeltaReadException || failure.getCause() instanceof WrongSizeException;
    }

    private static @Nullable FileInfo await(DeltaTable table, long version, FileInfo seen) throws IOException {
        FileInfo file = table.commits().findCommit(version);
        while (file != null && table.commits().findCommit(version + 1) == null) {
            boolean isWhole = isComplete(LogFile.commit(table, version, file));
            if (isWhole && hasSameSize(seen, file)) {
                return null;
            }
            FileInfo later = awaitChange(table, version, file, isWhole ? SETTLING_TIME : ABANDONED);
            if (hasSameSize(file, later)) {
                return isWhole ? file : null;
            }
            file = later;
        }
        return hasSameSize(seen, file) ? null : file;
    }

    /**
     * Waits until the file changes, or is older than the timeout. The storage's clock may be ahead of ours, so the wait
     * never exceeds the timeout.
     */
    private static @Nullable FileInfo awaitChange(DeltaTable table, long version, FileInfo file, Duration timeout)
            throws IOException {
        long deadline = Math.min(file.modificationTime(), System.currentTimeMillis()) + timeout.toMillis();
        FileInfo now = table.commits().findCommit(version);
        while (hasSameSize(file, now) && System.currentTimeMillis() < deadline) {
            try {
                Thread.sleep(POLL_INTERVAL.toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw IoFuture.interrupted();
            }
            now = table.commits().findCommit(version);
        }
        return now;
    }

    /** Ignores modification times, so that a file system which invents them cannot make the wait endless. */
    private static boolean hasSameSize(FileInfo before, @Nullable FileInfo now) {
        return now != null && now.size() == before.size();
    }

    private static boolean isComplete(LogFile commit) throws IOException {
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
