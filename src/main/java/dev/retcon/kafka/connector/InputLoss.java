package dev.retcon.kafka.connector;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.kafka.client.Notices;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/** What happens when input may have gone unread. */
public final class InputLoss {
    private InputLoss() {}

    /** Ends the job, or only tells its user if the job file accepts the loss. */
    public static void report(Job job, String what) {
        if (!job.acceptInputLoss()) {
            throw new SuppressRestartsException(new Refusal("Unread input may be lost: " + what
                    + ". To go on without it, set accept_input_loss: true for one start; you can then send the missing"
                    + " changes again, in any order."));
        }
        Notices.tell("Going on with accept_input_loss, although " + what + ".");
    }
}
