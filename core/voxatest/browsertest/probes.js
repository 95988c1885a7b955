// What tests add to each page: a way to find controls as a person would, and an ear on the speaker.
window.probe = {
  // Like find, and from then on a click that misses the control does nothing.
  aim(name) {
    return probe.find(name, (control) => (probe.target = control));
  },
  // The centre of the visible, enabled control with this name, once nothing covers it.
  find(name, found) {
    for (const control of document.querySelectorAll("button, a, input, textarea, summary, select")) {
      const names = [
        control.getAttribute("aria-label") ?? "",
        ...[control, ...control.querySelectorAll("*")].map((part) => part.textContent),
      ];
      if (!names.some((text) => text.trim() === name) || control.matches(":disabled") || !control.checkVisibility()) continue;
      if (document.getAnimations().some((animation) => animation.effect.target.contains(control) && animation.playState === "running"))
        continue;
      control.scrollIntoView({ block: "nearest" });
      const box = control.getBoundingClientRect();
      const point = [box.x + box.width / 2, box.y + box.height / 2];
      if (!control.contains(document.elementFromPoint(...point))) continue;
      found?.(control);
      return point;
    }
    return [];
  },
  // The text of every toast so far, since a slow test could miss one.
  toasts: [],
  // Every pitch that has come out of the speaker loudly, in hertz.
  pitches: new Set(),
};

new MutationObserver((changes) => {
  const added = changes.flatMap((change) => [...change.addedNodes]);
  probe.toasts.push(...added.filter((node) => node.matches?.(".toast")).map((toast) => toast.textContent));
}).observe(document, { childList: true, subtree: true });

function checkAim(click) {
  if (probe.target?.contains(click.target)) probe.target = undefined;
  if (!probe.target) return;
  click.stopImmediatePropagation();
  click.preventDefault();
}
addEventListener("click", checkAim, true);

const connect = AudioNode.prototype.connect;
AudioNode.prototype.connect = function (destination, ...rest) {
  if (destination instanceof AudioDestinationNode) {
    const ear = new AnalyserNode(this.context, { fftSize: 8192, smoothingTimeConstant: 0 });
    const spectrum = new Float32Array(ear.frequencyBinCount);
    connect.call(this, ear);
    setInterval(() => {
      ear.getFloatFrequencyData(spectrum);
      const peak = Math.max(...spectrum);
      if (peak > -45) probe.pitches.add((spectrum.indexOf(peak) * this.context.sampleRate) / ear.fftSize);
    }, 100);
  }
  return connect.call(this, destination, ...rest);
};
