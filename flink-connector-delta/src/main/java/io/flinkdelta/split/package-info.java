/** What is to be read: a snapshot and a course of commits, the columns bound to a version, and its splits. */
package io.flinkdelta.split;
