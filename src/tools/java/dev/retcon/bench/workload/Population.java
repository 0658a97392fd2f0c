package dev.retcon.bench.workload;

/** Invented keys, and the changes that happen to them one after another. */
interface Population {
    /** A key's first event is whole, and each later one changes something. */
    Event next(int key);

    /** How many events a key has had. */
    int steps(int key);
}
