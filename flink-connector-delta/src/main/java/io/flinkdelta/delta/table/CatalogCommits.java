package io.flinkdelta.delta.table;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.table.CommitCatalog.RatifiedCommits;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The commits of a catalog-managed table, by the rules of "Reading Catalog-managed Tables" in the Delta protocol. The
 * catalog is asked before the folder, its commit wins over a published one, and nothing above its newest version
 * counts. {@code _staged_commits} is never listed, because it also holds the commits that lost.
 */
final class CatalogCommits implements CommitSource {
    private static final long serialVersionUID = 1L;

    private final CommitCatalog catalog;
    private final LogFolder published;

    /** A ratified commit never changes, so the last answer serves all the versions that it covers. */
    private transient volatile @Nullable RatifiedCommits lastAnswer;

    CatalogCommits(CommitCatalog catalog, LogFolder published) {
        this.catalog = catalog;
        this.published = published;
    }

    private RatifiedCommits ask() throws IOException {
        RatifiedCommits answer = catalog.ratifiedCommits();
        lastAnswer = answer;
        return answer;
    }

    @Override
    public @Nullable FileInfo findCommit(long version) throws IOException {
        RatifiedCommits answer = lastAnswer;
        if (answer == null || answer.newestVersion() == null || answer.excludes(version)) {
            answer = ask();
        }
        if (answer.excludes(version)) {
            return null;
        }
        FileInfo staged = answer.staged().get(version);
        return staged != null ? staged : published.findCommit(version);
    }

    @Override
    public LogFiles listFrom(long version) throws IOException {
        RatifiedCommits answer = ask();
        LogFiles listed = published.listFrom(version);
        Map<Long, FileInfo> commits = new HashMap<>(listed.commits());
        commits.keySet().removeIf(answer::excludes);
        commits.putAll(answer.staged());
        // A listing passes for the whole log if it has a commit before its start. The staged ones must not suggest
        // that.
        commits.keySet().removeIf(found -> found < version && !listed.commits().containsKey(found));
        List<FileInfo> otherFiles = listed.otherFiles().stream()
                .filter(file -> !answer.excludes(LogFileNames.lastVersion(file.name())))
                .toList();
        Long newest = answer.newestVersion();
        if (newest != null && newest >= version && !commits.containsKey(newest)) {
            commits.put(newest, requirePublished(newest));
        }
        return new LogFiles(commits, otherFiles);
    }

    /** Without this check, the log would pass for one that ends earlier. */
    private FileInfo requirePublished(long newest) throws IOException {
        FileInfo file = published.findCommit(newest);
        if (file == null) {
            throw new DeltaReadException(
                    published.folder().parent().toString(),
                    "The catalog says that version %d is published, but the log lacks its commit. Restore %s."
                            .formatted(newest, LogFileNames.commit(newest)));
        }
        return file;
    }

    /** A staged file may be removed once it is published, and the catalog then names it no longer. */
    @Override
    public InputStream open(long version, FileInfo file) throws IOException {
        try {
            return published.open(version, file);
        } catch (FileNotFoundException gone) {
            if (file.name().equals(LogFileNames.commit(version))
                    || ask().staged().containsKey(version)) {
                throw gone;
            }
            return published.open(version, new FileInfo(LogFileNames.commit(version), file.size(), 0));
        }
    }

    /** Publishing changes a commit's name and time. The catalog itself tells when the table has been replaced. */
    @Override
    public boolean isSameCommit(FileInfo before, @Nullable FileInfo now) {
        return now != null && now.size() == before.size();
    }

    @Override
    public boolean isCatalogManaged() {
        return true;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CatalogCommits that && catalog.equals(that.catalog) && published.equals(that.published);
    }

    @Override
    public int hashCode() {
        return Objects.hash(catalog, published);
    }
}
