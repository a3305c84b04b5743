/**
 * Puts the changes that readers find in order, and drops the rows that a commit only copied.
 *
 * <p>Readers {@linkplain io.flinkdelta.changelog.Tagger tag} each row with its version and a hash of its key. A shuffle by
 * that hash brings a key's rows to one {@link io.flinkdelta.changelog.Sequencer}, which holds them until a {@link
 * io.flinkdelta.changelog.VersionMark} from every reader says that their version is complete.
 */
package io.flinkdelta.changelog;
