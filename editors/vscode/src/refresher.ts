/** Runs a job one at a time. However many requests arrive during a run, one more run follows. */
export class Refresher {
  private running: Promise<void> | undefined;
  private outdated = false;

  constructor(private readonly job: () => Promise<void>) {}

  /** Resolves once a run that began after this call has ended. */
  request(): Promise<void> {
    this.outdated = true;
    return (this.running ??= this.drain());
  }

  private async drain(): Promise<void> {
    try {
      while (this.outdated) {
        this.outdated = false;
        await this.job();
      }
    } finally {
      this.running = undefined;
    }
  }
}
