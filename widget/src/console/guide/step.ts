import type { Guide, GuideChoices } from "../../core/wire";

export interface StepProps {
  guide: Guide;
  /** Reads the guide again, after something that may have finished a step. */
  reload: () => void;
  change: (choices: GuideChoices) => Promise<void>;
}
